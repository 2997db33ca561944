// Writes names and boost over the 3D view, on a flat canvas of their own.
"use strict";
class SceneLabels {
  constructor(canvas, recording) {
    Object.assign(this, { canvas, recording, pen: canvas.getContext("2d") });
  }

  // The car that the camera follows gets a dial in the corner in place of a name.
  draw(time, lens, followed) {
    const { canvas, pen, recording } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    fitCanvas(canvas, devicePixelRatio);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    const named = recording.carsAt(time)
      .map(([car, place]) => [car, ...lens.project(Vector.add(place, Vector.UP, 85 * recording.car_scale))])
      .filter(([car, right, up, depth]) => car !== followed && depth > 60 && Math.max(Math.abs(right), Math.abs(up)) < 1.05);
    const onScreen = (right, up) => [((1 + right) * width) / 2, ((1 - up) * height) / 2];
    // A name fades where it would hide the ball or the followed car.
    const discs = [[recording.ballAt(time)?.place, recording.ball.size[0]], [followed && recording.placeOf(followed, time), 45]]
      .filter(([place]) => place)
      .map(([place, radius]) => {
        const [right, up, depth] = lens.project(place);
        return [...onScreen(right, up), (radius * Vector.length(lens.axes[1]) * height) / 2 / depth];
      });
    const plates = [];
    for (const [car, right, up, depth] of named.toSorted((a, b) => a[3] - b[3])) {
      const size = clamp(13.5 - depth / 1600, 10, 13) * (width < 500 ? 0.88 : 1);
      pen.font = `600 ${size}px system-ui, sans-serif`;
      const [wide, tall] = [pen.measureText(car.shortName).width + size, 1.4 * size];
      const [x, y] = onScreen(right, up);
      const plate = { x, bottom: y - 4, wide, tall };
      // A name that would lie on a nearer one goes above it.
      for (const other of plates.toSorted((a, b) => b.bottom - a.bottom)) {
        const beside = Math.abs(other.x - plate.x) > (other.wide + wide) / 2;
        if (!beside && Math.abs(other.bottom - plate.bottom) < tall + 4) plate.bottom = other.bottom - other.tall - 5;
      }
      plates.push(plate);
      pen.globalAlpha = discs.some((disc) => SceneLabels.#covers(plate, disc)) ? 0.3 : 1;
      this.#name(car, plate, recording.boostOf(car, time));
    }
    pen.globalAlpha = 1;
    if (followed) this.#dial(followed, time, width, height);
  }

  static #covers({ x, bottom, wide, tall }, [discX, discY, radius]) {
    return Math.hypot(discX - clamp(discX, x - wide / 2, x + wide / 2), discY - clamp(discY, bottom - tall - 4, bottom - 4)) < radius;
  }

  // Blue's plate is round and orange's is square, for those who cannot rely on colour.
  #name(car, { x, bottom, wide, tall }, boost) {
    const { pen } = this;
    pen.fillStyle = `${ArenaView.COLOURS[car.team]}e0`;
    pen.beginPath();
    pen.roundRect(x - wide / 2, bottom - tall - 4, wide, tall, car.team === "blue" ? tall : 0);
    pen.fill();
    pen.fillStyle = ArenaView.COLOURS.screen;
    pen.fillText(car.shortName, x, bottom - 3.5 - tall / 2);
    if (boost === null) return;
    pen.fillRect(x - 16, bottom - 3, 32, 3);
    pen.fillStyle = ArenaView.COLOURS.pad;
    pen.fillRect(x - 16, bottom - 3, 0.32 * boost, 3);
  }

  #dial(car, time, width, height) {
    const { pen, recording } = this;
    const radius = clamp(height / 13, 22, 44);
    const [x, y] = [width - radius - 16, height - radius - 16];
    const boost = recording.boostOf(car, time);
    pen.fillStyle = `${ArenaView.COLOURS.screen}b0`;
    pen.beginPath();
    pen.arc(x, y, radius + 6, 0, 2 * Math.PI);
    pen.fill();
    pen.lineWidth = radius / 6;
    for (const [share, colour] of [[1, "#ffffff26"], [(boost ?? 0) / 100, ArenaView.COLOURS[car.team]]]) {
      pen.strokeStyle = colour;
      pen.beginPath();
      pen.arc(x, y, radius - 2, 0.75 * Math.PI, (0.75 + 1.5 * share) * Math.PI);
      pen.stroke();
    }
    pen.fillStyle = ArenaView.COLOURS.name;
    pen.font = `700 ${0.72 * radius}px system-ui, sans-serif`;
    pen.fillText(boost ?? "–", x, y + 1);
    pen.font = "600 10px system-ui, sans-serif";
    if (recording.ballCamShare(car, time, 0.01) > 0.5) pen.fillText("BALL CAM", x, y - radius - 15);
  }
}
