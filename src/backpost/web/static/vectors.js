// Vectors as [x, y, z] and quaternions as [x, y, z, w], in the game's own axes.
"use strict";
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const Vector = {
  UP: [0, 0, 1],
  NOSE: [1, 0, 0],
  // Returns a + b * times.
  add: (a, b, times = 1) => a.map((value, axis) => value + b[axis] * times),
  between: (from, to) => Vector.add(to, from, -1),
  scale: (a, times) => a.map((value) => value * times),
  mix: (a, b, share) => Vector.add(a, Vector.between(a, b), share),
  dot: (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0),
  cross: ([x, y, z], [a, b, c]) => [y * c - z * b, z * a - x * c, x * b - y * a],
  length: (a) => Math.hypot(...a),
  unit: (a) => Vector.scale(a, 1 / (Vector.length(a) || 1)),
  // Yaw runs from +x towards +y, and pitch up from the floor.
  pointing: (yaw, pitch) => [Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch)],
  yaw: ([x, y]) => Math.atan2(y, x),
  pitch: ([x, y, z]) => Math.atan2(z, Math.hypot(x, y)),

  turn(a, quaternion) {
    const axis = quaternion.slice(0, 3);
    return Vector.add(a, Vector.cross(axis, Vector.add(Vector.cross(axis, a), a, quaternion[3])), 2);
  },
};
