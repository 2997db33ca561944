// Draws one moment of a Recording in three dimensions.
"use strict";
class SceneView {
  static MOST_PIXEL_RATIO = 2; // a phone's third pixel costs more than it shows
  static GOLD = [1, 0.8, 0.25];

  constructor(painter, canvas, recording) {
    Object.assign(this, { painter, canvas, recording });
    const { stands, turf, walls, lights, frames } = new Stadium(recording.stadium);
    const meshes = {
      stands, turf, walls, lights, frames,
      sphere: Shapes.sphere(), disc: Shapes.disc(), ring: Shapes.ring(), flame: Shapes.flame(), trails: new Mesh(),
    };
    this.models = Object.fromEntries(Object.entries(meshes).map(([name, mesh]) => [name, painter.load(mesh)]));
    this.bodies = new Map(recording.cars.map((car) => [car, painter.load(Shapes.car(car.hitbox, car.team))]));
  }

  // The arena is drawn first and hides nothing, so no wall ever stands between the camera and the play.
  draw(time, lens) {
    const { painter, models, recording } = this;
    const { half_width, half_length, goal: mouth } = recording.stadium;
    fitCanvas(this.canvas, Math.min(devicePixelRatio, SceneView.MOST_PIXEL_RATIO));
    painter.begin(lens, [half_width, half_length, mouth?.half_width ?? 0]);
    painter.draw("sky", models.sphere, { place: lens.eye, size: 20000 });
    painter.draw("crowd", models.stands);
    painter.draw("turf", models.turf);
    painter.draw("wall", models.walls);
    painter.draw("light", models.lights);

    const cars = recording.carsAt(time);
    const ball = recording.ballAt(time);
    for (const pad of recording.pads) this.#padBase(pad, time);
    for (const [car, place] of cars) this.#shadow(place, 85, [...Shapes.TEAMS[car.team], 0.7]);
    if (ball) this.#shadow(ball.place, 1.25 * recording.ball.size[0], [1, 1, 1, 0.7]);

    painter.draw("solid", models.frames);
    for (const [car, place] of cars) {
      painter.draw("solid", this.bodies.get(car), { place, turn: recording.turnOf(car, time), size: recording.car_scale });
    }
    if (ball) {
      painter.draw("ball", models.sphere, { place: ball.place, turn: recording.turnOf(recording.ball, ball.time), size: recording.ball.size });
    }

    for (const pad of recording.pads) if (pad.big && !recording.absenceOf(pad, time)) this.#orb(pad);
    this.#trails(time, lens.eye);
    for (const [car, place] of cars) if (recording.isBoosting(car, time)) this.#flame(car, place, time);
    for (const wreck of recording.wrecks) this.#burst(wreck.at, time - wreck.time, [1, 0.45, 0.3], 320);
    const goal = recording.goalAt(time);
    if (goal) this.#burst(ball?.place, time - goal.time, Shapes.TEAMS[goal.team], 1300);
  }

  #padBase(pad, time) {
    const { painter, models } = this;
    const [place, size] = [[...pad.at, 0], pad.big ? 130 : 55];
    const there = !this.recording.absenceOf(pad, time);
    painter.draw("light", models.disc, { place, size, tint: [0.03, 0.05, 0.07, 0.55] });
    painter.draw("light", models.ring, { place, size, tint: [...SceneView.GOLD, there ? 0.9 : 0.2] });
    if (there) painter.draw("blur", models.disc, { place, size: 0.75 * size, tint: [...SceneView.GOLD, 0.9] });
  }

  #orb(pad) {
    const place = [...pad.at, 85];
    this.painter.draw("light", this.models.sphere, { place, size: 32, tint: [1, 0.88, 0.45, 1] });
    this.painter.draw("bubble", this.models.sphere, { place, size: 50, tint: [1, 0.62, 0.15, 0.9] });
  }

  // Once a body is in the air, a ring on the floor says where it is over.
  #shadow([x, y, z], size, [red, green, blue, strength]) {
    const place = [x, y, 0];
    this.painter.draw("blur", this.models.disc, { place, size, tint: [0, 0, 0, 0.65 / (1 + Math.max(z, 0) / 1200)] });
    this.painter.draw("light", this.models.ring, { place, size, tint: [red, green, blue, strength * clamp((z - size) / 150, 0, 1)] });
  }

  #exhaust(car, place, time) {
    const { ahead_uu, length_uu, above_uu, height_uu } = car.hitbox;
    const behind = [ahead_uu - 0.54 * length_uu, 0, above_uu - height_uu / 4];
    return Vector.add(place, Vector.turn(behind, this.recording.turnOf(car, time)), this.recording.car_scale);
  }

  #flame(car, at, time) {
    const [place, turn] = [this.#exhaust(car, at, time), this.recording.turnOf(car, time)];
    const length = 95 + 12 * Math.sin(time * 70);
    this.painter.draw("light", this.models.flame, { place, turn, size: [length, 12, 12], tint: [1, 0.62, 0.15, 0.6] });
    this.painter.draw("light", this.models.flame, { place, turn, size: [0.6 * length, 7, 7], tint: [1, 0.97, 0.75, 0.9] });
  }

  #trails(time, eye) {
    const { recording, painter } = this;
    const ballPath = recording.pathOf(recording.ball, time, 0.9);
    const mesh = new Mesh().ribbon(
      ballPath.map(({ place, left }) => ({ place, width: 80 * left, colour: [0.85, 0.93, 1, 0.5 * left] })), eye,
    );
    for (const car of recording.cars) {
      const colour = Vector.mix(Shapes.TEAMS[car.team], [1, 1, 1], 0.25);
      mesh.ribbon(recording.pathOf(car, time, 0.45).map(({ place, left, time: then }) => ({
        place: this.#exhaust(car, place, then),
        width: 46 - 22 * left,
        colour: [...colour, recording.isBoosting(car, then) ? 0.8 * left : 0],
      })), eye);
    }
    painter.draw("light", painter.load(mesh, this.models.trails));
  }

  #burst(place, age, colour, reach) {
    const share = age / ArenaView.BURST_S;
    if (!place || share < 0 || share > 1) return;
    for (const part of [0.55, 1]) {
      const size = 60 + part * reach * Math.sqrt(share);
      this.painter.draw("bubble", this.models.sphere, { place, size, tint: [...colour, 0.8 * (1 - share)] });
    }
  }
}
