// Draws one moment of a Recording from above.
"use strict";
// Gives a canvas `ratio` pixels for each of the page's. Setting its size clears it, so that is done seldom.
function fitCanvas(canvas, ratio) {
  const pixels = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * ratio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
}

class ArenaView {
  static COLOURS = {
    blue: "#58a0ff", orange: "#ff9f40", turf: "#182535", line: "#3a4c66", screen: "#0f1722",
    pad: "#e6d36a", name: "#d5deec", ball: "#ffffff",
  };
  static TRAIL_S = 0.8;
  static BURST_S = 1.2;

  constructor(canvas, recording) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.recording = recording;
    const { outline, markings, goals } = recording.pitch;
    this.paths = Object.fromEntries(
      Object.entries({ outline, markings, ...goals }).map(([name, path]) => [name, new Path2D(path)]),
    );
  }

  // On a tall canvas the arena stands on end, with blue's goal at the bottom.
  #fit() {
    const { canvas, pen } = this;
    const { half_width, half_height } = this.recording.pitch;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    fitCanvas(canvas, devicePixelRatio);
    this.upright = this.height > this.width;
    const [along, across] = this.upright ? [this.height, this.width] : [this.width, this.height];
    this.scale = Math.min((along - 16) / half_width, (across - 16) / half_height) / 2;
    this.isInset = along < 260; // in a corner of the 3D view
    this.unit = this.isInset ? along / 480 : clamp(along / 800, 0.68, 1.15); // cars and ball are drawn above size
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
  }

  // The game's axes are left-handed: from above, with +y to the right, +x is up.
  #point([x, y]) {
    const [right, down] = this.upright ? [-x, -y] : [y, -x];
    return [this.width / 2 + right * this.scale, this.height / 2 + down * this.scale];
  }

  draw(time) {
    const { recording } = this;
    if (!this.canvas.clientWidth) return;
    this.#fit();
    this.#pitch();
    for (const pad of recording.pads) this.#pad(pad, time);
    for (const wreck of recording.wrecks) this.#burst(wreck.at, time - wreck.time, "#ff7d96", 34);
    const cars = recording.carsAt(time);
    for (const [car, at] of cars) this.#car(car, at, time);
    const [ball, goal] = [recording.ballAt(time), recording.goalAt(time)];
    if (!this.isInset) this.#names(cars, ball?.place);
    if (goal) this.#burst(ball?.place, time - goal.time, ArenaView.COLOURS[goal.team], 90);
    if (ball) this.#ball(ball.place, ball.time);
  }

  #pitch() {
    const { pen, paths } = this;
    const { COLOURS } = ArenaView;
    pen.save();
    pen.translate(this.width / 2, this.height / 2);
    if (this.upright) pen.rotate(-Math.PI / 2);
    pen.scale(this.scale, this.scale);
    const reach = this.recording.pitch.half_width;
    const turf = pen.createLinearGradient(-reach, 0, reach, 0);
    ["#162a47", COLOURS.turf, "#33291f"].forEach((colour, i) => turf.addColorStop(i / 2, colour));
    pen.fillStyle = turf;
    pen.fill(paths.outline);
    pen.lineWidth = 1.5 / this.scale;
    pen.strokeStyle = COLOURS.line;
    pen.stroke(paths.outline);
    pen.stroke(paths.markings);
    for (const team of ["blue", "orange"]) {
      pen.fillStyle = `${COLOURS[team]}26`;
      pen.strokeStyle = COLOURS[team];
      pen.fill(paths[team]);
      pen.stroke(paths[team]);
    }
    pen.restore();
  }

  #disc([x, y], radius, fill) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fillStyle = fill;
    this.pen.fill();
  }

  #ring([x, y], radius, colour, width, share = 1) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
  }

  #line(from, to, colour, width) {
    const { pen } = this;
    pen.beginPath();
    pen.moveTo(...from);
    pen.lineTo(...to);
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
  }

  #pad(pad, time) {
    const at = this.#point(pad.at);
    const radius = (pad.big ? 7 : 2.8) * this.unit;
    const gone = this.recording.absenceOf(pad, time);
    const { pad: colour } = ArenaView.COLOURS;
    this.#disc(at, radius, colour + (gone ? "1c" : pad.big ? "d0" : "90"));
    if (gone && pad.big) this.#ring(at, radius, `${colour}80`, 1.5, (time - gone[0]) / (gone[1] - gone[0]));
  }

  #burst(place, age, colour, reach) {
    const share = age / ArenaView.BURST_S;
    if (!place || share < 0 || share > 1) return;
    this.pen.globalAlpha = 1 - share;
    this.#disc(this.#point(place), (8 + reach * Math.sqrt(share)) * this.unit, `${colour}40`);
    this.#ring(this.#point(place), (8 + reach * Math.sqrt(share)) * this.unit, colour, 2.5);
    this.pen.globalAlpha = 1;
  }

  #sizeOf(place) { return this.unit * (1 + (0.6 * Math.max(place[2], 0)) / this.recording.stadium.ceiling); }

  #car(car, place, time) {
    const { pen, recording } = this;
    const colour = ArenaView.COLOURS[car.team];
    const at = this.#point(place);
    const size = this.#sizeOf(place);
    const boost = recording.boostOf(car, time);
    this.#disc(at, 15 * size, `${ArenaView.COLOURS.screen}90`);
    if (boost !== null) {
      this.#ring(at, 15 * size, `${colour}30`, 2.5 * size);
      this.#ring(at, 15 * size, colour, 2.5 * size, boost / 100);
    }
    pen.save();
    pen.translate(...at);
    pen.rotate(Vector.yaw(Vector.turn(Vector.NOSE, recording.turnOf(car, time))) - (this.upright ? Math.PI : Math.PI / 2));
    pen.scale(size, size);
    pen.fillStyle = colour;
    // Blue is round at the back and orange is notched, for those who cannot rely on colour.
    pen.fill(new Path2D(car.team === "blue" ? "M12 0L-1 6.5A6.8 6.8 0 1 1-1-6.5Z" : "M12 0L-8 8L-3.5 0L-8-8Z"));
    pen.restore();
  }

  // Above the car, or below it where the ball or another name is in the way.
  #names(cars, ball) {
    const { pen } = this;
    const height = Math.max(12 * this.unit, 10.5);
    pen.font = `600 ${height}px system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    pen.lineWidth = 3;
    pen.strokeStyle = ArenaView.COLOURS.screen;
    pen.fillStyle = ArenaView.COLOURS.name;
    const written = (ball ? [this.#lifted(ball)] : []).map(([x, y]) => ({ x, y, half: 8 * this.unit }));
    for (const [car, place] of cars) {
      const name = car.shortName;
      const half = pen.measureText(name).width / 2;
      const [carX, carY] = this.#point(place);
      const x = clamp(carX, half + 2, this.width - half - 2);
      const away = 15 * this.#sizeOf(place) + height * 0.85;
      const free = (y) => y > height / 2 && written.every(
        (other) => Math.abs(other.y - y) > height || Math.abs(other.x - x) > other.half + half,
      );
      const y = [-away, away, -away - height, away + height].map((by) => carY + by).find(free) ?? carY - away;
      written.push({ x, y, half });
      pen.strokeText(name, x, y);
      pen.fillText(name, x, y);
    }
  }

  #lifted(place) {
    const [x, y] = this.#point(place);
    return [x, y - (Math.max(place[2] - 93, 0) / this.recording.stadium.ceiling) * 44 * this.unit];
  }

  #ball(place, time) {
    const path = this.recording.pathOf(this.recording.ball, time, ArenaView.TRAIL_S);
    path.slice(1).forEach(({ place: earlier, left }, i) => {
      this.#line(this.#lifted(path[i].place), this.#lifted(earlier), `rgb(255 255 255 / ${0.35 * left})`, 5 * left * this.unit + 1);
    });
    const [ground, air] = [this.#point(place), this.#lifted(place)];
    this.#disc(ground, 7 * this.unit, "#00000090");
    this.#line(ground, air, "#ffffff50", 1);
    this.#disc(air, 7.5 * this.#sizeOf(place), ArenaView.COLOURS.ball);
  }
}
