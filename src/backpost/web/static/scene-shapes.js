// Meshes of triangles, and the shapes of the cars, the ball and the pads.
"use strict";
class Mesh {
  static NUMBERS_PER_CORNER = 10; // its place, its normal and its colour
  numbers = [];

  // A flat, convex face. `colour` is [r, g, b, a], or a function of a corner's index.
  face(corners, colour, normalAt = null) {
    const [a, b, c, d = a] = corners;
    const normal = Vector.unit(Vector.cross(Vector.between(a, c), Vector.between(b, d)));
    for (let last = 2; last < corners.length; last++) {
      for (const i of [0, last - 1, last]) {
        this.numbers.push(...corners[i], ...(normalAt?.(corners[i]) ?? normal), ...(Array.isArray(colour) ? colour : colour(i)));
      }
    }
    return this;
  }

  // Joins each ring of points to the next.
  skin(rings, colour, normalAt = null) {
    rings.slice(1).forEach((ring, row) => ring.forEach((point, i) => {
      const next = (i + 1) % ring.length;
      this.face([rings[row][i], rings[row][next], ring[next], point], colour, normalAt);
    }));
    return this;
  }

  // A skin with both ends closed.
  solid(rings, colour) { return this.skin(rings, colour).face(rings[0], colour).face(rings.at(-1), colour); }

  box([x0, x1], [y0, y1], [z0, z1], colour) {
    return this.solid([x0, x1].map((x) => [[x, y0, z0], [x, y1, z0], [x, y1, z1], [x, y0, z1]]), colour);
  }

  // A strip that faces the eye, through points that each have a place, a width and a colour.
  // It fades towards its edges.
  ribbon(points, eye) {
    const edges = points.map(({ place, width }, i) => {
      const along = Vector.between((points[i - 1] ?? points[i]).place, (points[i + 1] ?? points[i]).place);
      const across = Vector.unit(Vector.cross(along, Vector.between(eye, place)));
      return [-width / 2, width / 2].map((by) => Vector.add(place, across, by));
    });
    for (let i = 1; i < points.length; i++) {
      const [from, to] = [points[i - 1], points[i]];
      const colours = [from.colour, to.colour, to.colour.with(3, 0), from.colour.with(3, 0)];
      for (const side of [0, 1]) this.face([from.place, to.place, edges[i][side], edges[i - 1][side]], (corner) => colours[corner]);
    }
    return this;
  }
}

const Shapes = {
  WHITE: [1, 1, 1, 1],
  TEAMS: { blue: [0.16, 0.5, 1], orange: [1, 0.5, 0.08] },
  RIDE_HEIGHT_UU: 17, // of a car's position above the surface that it drives on

  // `pointAt` turns a cosine and a sine into a place.
  circle: (sides, pointAt) => Array.from({ length: sides }, (_, i) => {
    const angle = (2 * Math.PI * i) / sides;
    return pointAt(Math.cos(angle), Math.sin(angle));
  }),

  level: (radius, z = 0) => Shapes.circle(32, (x, y) => [x * radius, y * radius, z]),
  disc: () => new Mesh().face(Shapes.level(1), Shapes.WHITE),
  ring: () => new Mesh().skin([Shapes.level(0.88), Shapes.level(1)], Shapes.WHITE),

  sphere() {
    const angles = Array.from({ length: 17 }, (_, i) => (Math.PI * i) / 16);
    return new Mesh().skin(angles.map((angle) => Shapes.level(Math.sin(angle), Math.cos(angle))), Shapes.WHITE, (at) => at);
  },

  // A cone of length 1 that points backwards.
  flame: () => new Mesh().skin(
    [[0, 0.5], [-0.2, 1], [-1, 0]].map(([x, radius]) => Shapes.circle(10, (y, z) => [x, y * radius, z * radius])),
    Shapes.WHITE,
  ),

  // A car that fills its hitbox, with its nose along +x. Its underside is pale, so that a roll shows.
  car({ length_uu, width_uu, height_uu, ahead_uu, above_uu }, team) {
    const [paint, glass, rubber, metal] = [
      [...Shapes.TEAMS[team], 0.12], [0.06, 0.09, 0.15, 0], [0.09, 0.09, 0.11, 0], [0.62, 0.66, 0.72, 0.1],
    ];
    // These take shares of the hitbox: from tail to nose, from the middle outwards, and upwards.
    const x = (share) => ahead_uu + (share - 0.5) * length_uu;
    const y = (share) => (share * width_uu) / 2;
    const z = (share) => above_uu + (share - 0.5) * height_uu;
    const section = ([along, wide, low, high]) => {
      const half = [[0.85 * wide, low], [wide, (low + high) / 2], [0.72 * wide, high]];
      return [...half, ...half.map(([out, up]) => [-out, up]).toReversed()].map(([out, up]) => [x(along), y(out), z(up)]);
    };
    const mesh = new Mesh()
      .solid([[0, 0.7, 0.05, 0.5], [0.14, 0.86, -0.15, 0.6], [0.48, 0.74, -0.15, 0.56], [0.8, 0.82, -0.15, 0.46], [1, 0.6, -0.08, 0.18]].map(section), paint)
      .solid([[0.1, 0.5, 0.4, 0.58], [0.28, 0.6, 0.3, 0.96], [0.5, 0.58, 0.3, 0.96], [0.72, 0.5, 0.3, 0.48]].map(section), glass)
      .box([x(0.27), x(0.51)], [y(-0.44), y(0.44)], [z(0.95), z(1)], paint)
      .box([x(0.27), x(0.51)], [y(-0.1), y(0.1)], [z(1), z(1.01)], [1, 1, 1, 0.2])
      .box([x(-0.03), x(0.09)], [y(-0.85), y(0.85)], [z(0.92), z(0.98)], paint)
      .box([x(0.12), x(0.86)], [y(-0.55), y(0.55)], [z(-0.2), z(-0.15)], metal)
      .solid([x(-0.04), x(0)].map((at) => Shapes.circle(10, (a, b) => [at, 6 * a, z(0.25) + 6 * b])), rubber);
    for (const side of [-1, 1]) {
      mesh.box([x(0.02), x(0.06)], [y(0.42 * side), y(0.48 * side)], [z(0.5), z(0.92)], rubber)
        .box([x(-0.01), x(0)], [y(0.28 * side), y(0.62 * side)], [z(0.28), z(0.4)], [1, 0.15, 0.2, 1])
        .box([x(0.96), x(1.01)], [y(0.24 * side), y(0.54 * side)], [z(0.06), z(0.2)], [1, 1, 0.9, 1]);
      for (const [along, radius] of [[0.17, 16], [0.79, 14]]) {
        const rim = (out, share) => Shapes.circle(14, (a, b) => [
          x(along) + a * radius * share, y(out * side), radius * (1 + b * share) - Shapes.RIDE_HEIGHT_UU,
        ]);
        mesh.solid([rim(0.66, 1), rim(0.98, 1), rim(1.03, 0.85)], rubber).face(rim(1.04, 0.55), metal);
      }
    }
    return mesh;
  },
};
