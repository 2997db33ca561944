// Where the 3D view looks from. A camera's shot depends only on the time, so a moment looks the
// same however it was reached.
"use strict";
class Lens {
  // The game's field of view is across a 16:9 screen. Other shapes keep that screen's height.
  static halfHeight(degrees) { return (Math.tan((degrees * Math.PI) / 360) * 9) / 16; }

  constructor({ eye, forward, degrees }, aspect) {
    // The game's axes are left-handed: looking along +x, +y is on the right. Taking the right
    // from them in that order is what keeps the picture from being mirrored.
    const right = Vector.unit(Vector.cross(Vector.UP, forward));
    const zoom = 1 / Lens.halfHeight(degrees);
    this.eye = eye;
    this.axes = [Vector.scale(right, zoom / aspect), Vector.scale(Vector.cross(forward, right), zoom), forward];
  }

  // A place's [right, up] on the screen, each from -1 to 1, and its depth in uu.
  project(place) {
    const [right, up, depth] = this.axes.map((axis) => Vector.dot(axis, Vector.between(this.eye, place)));
    return [right / depth, up / depth, depth];
  }
}

// The mean of a vector over the last `seconds`, in which later moments count for more.
function recentMean(time, seconds, vectorAt) {
  const STEPS = 10;
  let [sum, total] = [[0, 0, 0], 0];
  for (let step = 0; step < STEPS; step++) {
    const vector = vectorAt(time - (seconds * step) / STEPS);
    if (vector) [sum, total] = [Vector.add(sum, vector, STEPS - step), total + STEPS - step];
  }
  return Vector.scale(sum, 1 / (total || 1));
}

// Where the play is: at the ball or, in a mode that has none, amid the cars.
const recentPlay = (recording, time) => recentMean(time, 0.6, (at) => recording.lastSeen(recording.ball, at)?.place
  ?? recording.carsAt(at).reduce((sum, [, place], _, cars) => Vector.add(sum, place, 1 / cars.length), [0, 0, 0]));

// High behind one goal, turning and zooming with the ball. `end` is -1 for blue's.
class GoalCamera {
  constructor(recording, end) { Object.assign(this, { recording, end }); }

  shot(time) {
    const eye = [0, this.end * (this.recording.stadium.half_length + 800), 1550];
    const [x, y, z] = recentPlay(this.recording, time);
    const sight = Vector.between(eye, [0.9 * x, 0.95 * y, 0.6 * z]);
    return { eye, forward: Vector.unit(sight), degrees: clamp(108 - Vector.length(sight) / 160, 45, 95) };
  }
}

// Circles the ball, until it is slid to a place of the user's choice.
class FreeCamera {
  yaw = 0; // blue's goal is on the left, as in the view from above
  pitch = -0.42;
  distance = 2600;
  centre = null;

  constructor(recording) { this.recording = recording; }

  // These take shares of the picture's height.
  turn(right, down) {
    this.yaw += 3 * right;
    this.pitch = clamp(this.pitch - 2 * down, -1.5, 0.6);
  }

  slide(right, down) {
    const [ahead, across] = [0, Math.PI / 2].map((by) => Vector.pointing(this.yaw + by, 0));
    const moved = Vector.add(Vector.add(this.lookingAt, across, -right * this.distance), ahead, down * this.distance);
    const reach = 1.2 * this.recording.stadium.half_length;
    this.centre = this.lookingAt = moved.map((value) => clamp(value, -reach, reach));
  }

  zoom(times) { this.distance = clamp(this.distance / times, 350, 14000); }

  shot(time) {
    this.lookingAt = this.centre ?? recentPlay(this.recording, time);
    const eye = Vector.add(this.lookingAt, Vector.pointing(this.yaw, this.pitch), -this.distance);
    eye[2] = Math.max(eye[2], 30);
    return { eye, forward: Vector.unit(Vector.between(eye, this.lookingAt)), degrees: 80 };
  }
}

// Behind a car, with its player's own settings, and on the ball whenever they had ball cam on.
class PlayerCamera {
  static USUAL = { field_of_view_deg: 110, height_uu: 100, angle_deg: -4, distance_uu: 270, stiffness: 0.5 };
  static STRETCH_S = 0.05; // with no stiffness, the camera trails by this much of the car's speed

  constructor(recording, car) {
    Object.assign(this, { recording, car, settings: car.camera ?? PlayerCamera.USUAL });
  }

  // On the floor the camera looks along the nose. In the air it looks where the car is going, so
  // that a flip does not spin it.
  #ahead(time) {
    const place = this.recording.placeOf(this.car, time);
    if (!place) return null;
    const [x, y] = Vector.turn(Vector.NOSE, this.recording.turnOf(this.car, time));
    const [east, north, climb] = this.recording.velocityOf(this.car, time);
    const flight = [east + 150 * x, north + 150 * y, 0.4 * climb * clamp(place[2] / 400, 0, 1)];
    return Vector.mix([x, y, 0], Vector.scale(flight, 1 / Math.max(Vector.length(flight), 400)), clamp((place[2] - 25) / 30, 0, 1));
  }

  #towardsBall(time) {
    const [car, ball] = [this.recording.placeOf(this.car, time), this.recording.lastSeen(this.recording.ball, time)];
    if (!car || !ball) return this.#ahead(time);
    // A ball on the roof has no steady direction, so the car's own is mixed in.
    const sight = Vector.add(Vector.between(car, ball.place), Vector.UP, -this.settings.height_uu);
    return Vector.unit(Vector.add(sight, this.#ahead(time), 130));
  }

  // Returns null when the player has had no car for a while.
  shot(now) {
    const { recording, car, settings } = this;
    const seen = recording.lastSeen(car, now);
    if (!seen) return null;
    const { place, time } = seen;
    const [ahead, ball] = [recentMean(time, 0.35, (at) => this.#ahead(at)), recentMean(time, 0.25, (at) => this.#towardsBall(at))];
    const share = recording.ballCamShare(car, time, 0.5 / Math.max(settings.transition_speed ?? 1, 1));
    const eased = share * share * (3 - 2 * share);
    const swing = Vector.yaw(ball) - Vector.yaw(ahead);
    const yaw = Vector.yaw(ahead) + eased * Math.atan2(Math.sin(swing), Math.cos(swing));
    const pitch = clamp(Vector.pitch(ahead) * (1 - eased) + Vector.pitch(ball) * eased, -1, 1.2);

    const speed = Vector.length(recentMean(time, 0.5, (at) => recording.velocityOf(car, at)));
    const distance = settings.distance_uu + (1 - settings.stiffness) * speed * PlayerCamera.STRETCH_S;
    const eye = Vector.add(Vector.add(place, Vector.UP, settings.height_uu), Vector.pointing(yaw, 0.8 * pitch), -distance);
    eye[2] = Math.max(eye[2], Math.min(place[2], 0) + 35);
    // However high the ball is, the car stays in the picture.
    const degrees = clamp(settings.field_of_view_deg, 60, 120);
    const highest = Vector.pitch(Vector.between(eye, place)) + 0.82 * Math.atan(Lens.halfHeight(degrees));
    return { eye, degrees, forward: Vector.pointing(yaw, Math.min(pitch + (settings.angle_deg * Math.PI) / 180, highest)) };
  }
}
