// The meshes of the arena and its stands, from the measures that web/viewer/pitch.py gives.
"use strict";
class Stadium {
  static RAMP_UU = 256; // the radius of the curve from floor to wall
  static ROOF_CURVE_UU = 420;
  static CORNER_UU = 380; // how far along each wall a corner is rounded
  static POST_UU = 26;

  constructor(measures) {
    this.measures = measures;
    this.edge = this.#edge();
    [this.stands, this.turf, this.walls, this.lights, this.frames] = Array.from({ length: 5 }, () => new Mesh());
    this.turf.face(this.edge.map(({ at }) => at), Shapes.WHITE);
    this.#addStands();
    this.#addWalls();
    for (const [team, end] of [["blue", -1], ["orange", 1]]) {
      if (measures.goal) this.#addGoal(end, Shapes.TEAMS[team]);
      if (measures.hoop) this.#addHoop(end, Shapes.TEAMS[team]);
    }
  }

  // Points around the foot of the walls, each with the way inwards and the size of its ramp.
  #edge() {
    const { goal, half_length } = this.measures;
    const corners = this.measures.corners.map(([x, y]) => [x, y, 0]);
    const points = corners.flatMap((corner, i) => {
      const [before, after] = [corners.at(i - 1), corners[(i + 1) % corners.length]];
      const [from, to] = [before, after].map((other) => Vector.mix(
        corner, other, Math.min(Stadium.CORNER_UU / Vector.length(Vector.between(corner, other)), 0.4),
      ));
      const curve = [0, 0.25, 0.5, 0.75, 1].map((share) => {
        const [a, b] = [Vector.mix(from, corner, share), Vector.mix(corner, to, share)];
        return { at: Vector.mix(a, b, share), along: Vector.between(a, b), ramp: Stadium.RAMP_UU };
      });
      if (!goal || corner[1] !== after[1] || Math.abs(corner[1]) !== half_length) return curve;
      // The ramp narrows to nothing at each post.
      const mouth = [1.3, 1, -1, -1.3].map((out) => ({
        at: [Math.sign(corner[0]) * out * goal.half_width, corner[1], 0],
        along: Vector.between(corner, after),
        ramp: Math.abs(out) > 1 ? Stadium.RAMP_UU : 0,
      }));
      return [...curve, ...mouth];
    });
    return points.map((point) => ({ ...point, inwards: Vector.unit(Vector.cross(Vector.UP, point.along)) }));
  }

  // Carries a profile around the edge. It lists [inwards, up] from the lowest, for each point.
  #sweep(mesh, profileAt, colour, overGoals = true) {
    const columns = this.edge.map((point) => profileAt(point).map(
      ([inwards, up]) => Vector.add(Vector.add(point.at, point.inwards, inwards), Vector.UP, up),
    ));
    columns.forEach((column, i) => {
      const next = (i + 1) % columns.length;
      if (!overGoals && !this.edge[i].ramp && !this.edge[next].ramp) return;
      for (let row = 1; row < column.length; row++) {
        const corners = [column[row - 1], column[row], columns[next][row], columns[next][row - 1]];
        mesh.face(corners, Array.isArray(colour) ? colour : (corner) => colour(corners[corner]));
      }
    });
  }

  #addStands() {
    const band = (from, to, colour) => this.#sweep(this.stands, () => [from, to], colour);
    band([0, 0], [-1300, 0], [0.045, 0.065, 0.1, 0]);
    band([-1300, 0], [-1300, 260], [0.07, 0.1, 0.16, 0]);
    band([-1300, 260], [-2900, 1150], [0.04, 0.055, 0.1, 1]);
    band([-2900, 1150], [-2900, 1380], [0.08, 0.11, 0.18, 0]);
    band([-2900, 1380], [-4400, 2600], [0.035, 0.05, 0.09, 0.8]);
    band([-4400, 2600], [-4400, 2650], [0.5, 0.58, 0.72, 0]);
  }

  #addWalls() {
    const { ceiling, goal } = this.measures;
    const quarter = [0, 1, 2, 3, 4, 5].map((step) => [Math.sin((step * Math.PI) / 10), Math.cos((step * Math.PI) / 10)]);
    const crossbar = goal?.height ?? Stadium.RAMP_UU;
    const glass = ([, , z]) => [0.03, 0.05, 0.09, 0.3 * (1 - z / ceiling)];
    const roof = Stadium.ROOF_CURVE_UU;
    const ramp = (point) => quarter.map(([sin, cos]) => [point.ramp * (1 - sin), point.ramp * (1 - cos)]);
    this.#sweep(this.walls, ramp, ([, , z]) => [0.06, 0.1 + z / 6000, 0.13 + z / 3000, 0.95], false);
    this.#sweep(this.walls, (point) => [[0, point.ramp], [0, crossbar]], glass, false);
    this.#sweep(this.walls, () => [[0, crossbar], ...quarter.map(([sin, cos]) => [roof * (1 - cos), ceiling - roof * (1 - sin)])], glass);
    this.walls.face(this.edge.map(({ at, inwards }) => Vector.add(at, inwards, roof).with(2, ceiling)).toReversed(), glass([0, 0, ceiling]));
    const glow = (strength) => ([, y]) => [...Shapes.TEAMS[y < 0 ? "blue" : "orange"], strength];
    this.#sweep(this.lights, (point) => [[0, point.ramp], [0, point.ramp + 22]], glow(0.9), false);
    this.#sweep(this.lights, () => [[0, ceiling - roof], [0, ceiling - roof + 14]], glow(0.4));
  }

  #addGoal(end, colour) {
    const { half_length, goal: { half_width: side, height, depth } } = this.measures;
    const [line, back, post] = [end * half_length, end * (half_length + depth), Stadium.POST_UU];
    const mouth = (y, top) => [[-side, y, 0], [side, y, 0], [side, y, top], [-side, y, top]].map(([x, ...rest]) => [x * end, ...rest]);
    const [front, rear] = [mouth(line, height), mouth(back, 0.75 * height)];
    const net = [...Vector.scale(colour, 0.12), 0.6];
    this.turf.face([front[0], front[1], rear[1], rear[0]], Shapes.WHITE);
    this.walls.face(rear, net);
    for (const i of [1, 2, 3]) this.walls.face([rear[i], front[i], front[(i + 1) % 4], rear[(i + 1) % 4]], net);
    const [deep, paint] = [[line, line + end * post], [...Vector.mix(colour, [1, 1, 1], 0.25), 0.7]];
    this.frames.box([-side - post, side + post], deep, [height, height + post], paint);
    for (const out of [-1, 1]) this.frames.box([out * side, out * (side + post)], deep, [0, height], paint);
  }

  #addHoop(end, colour) {
    const { half_length, hoop: { radius, from_wall, height } } = this.measures;
    const ring = (size, z) => Shapes.level(size, z).map((at) => Vector.add(at, [0, end * (half_length - from_wall), 0]));
    const tube = Shapes.circle(6, (out, up) => ring(radius + out * Stadium.POST_UU, height + up * Stadium.POST_UU));
    this.frames.skin([...tube, tube[0]], [...colour, 0.6]);
    this.walls.skin([ring(radius, height), ring(0.7 * radius, 0)], [...Vector.scale(colour, 0.3), 0.45]);
  }
}
