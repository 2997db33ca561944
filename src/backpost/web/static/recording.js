// A match as web/viewer/playback.py packs it, and its state at any moment.
"use strict";
class Recording {
  static ABSENT = -32768;
  static POST_GOAL = 3;
  static THREAT_LASTS_S = 0.75; // in live play there is a new one twice a second
  // A body that seems to move faster than this was put somewhere new, as for a kickoff.
  static TELEPORT_UUPS = 12000;
  static REMEMBERED_S = 5; // longer than a demolished car or a scored ball is away

  static async unpack(packed) {
    const bytes = Uint8Array.from(atob(packed.channels), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Recording(packed, new Int16Array(await new Response(stream).arrayBuffer()));
  }

  constructor(packed, differences) {
    Object.assign(this, packed);
    let start = 0;
    const next = (Kind = Int16Array) => {
      const sums = Kind.from(differences.subarray(start, (start += packed.samples)));
      for (let i = 1; i < sums.length; i++) sums[i] += sums[i - 1];
      return sums;
    };
    this.frames = next(Int32Array);
    this.times = Float64Array.from(next(Int32Array), (ms) => ms / 1000);
    [this.clock, this.overtime, this.phase] = [next(), next(), next()];
    const pose = () => ({ place: [next(), next(), next()], turn: [next(), next(), next(), next()] });
    this.ball = { ...pose(), size: packed.ball_size };
    this.cars = packed.players.map((player) => {
      const letters = [...player.name];
      return { ...player, ...pose(), shortName: letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : player.name };
    });
    for (const channel of ["boost", "boosting", "ballCam"]) for (const car of this.cars) car[channel] = next();
    this.duration = this.times.at(-1);
    for (const goal of this.goals) goal.time = this.timeOf(goal.frame);
    this.wrecks = packed.demolitions.map(([frame, attacker, victim]) => {
      const time = this.timeOf(frame);
      const at = this.placeOf(this.cars[victim], time - 0.1) ?? this.placeOf(this.cars[attacker], time);
      return { time, at };
    });
  }

  // The last index whose value is at most `wanted`, or 0.
  static search(sorted, wanted) {
    let [low, high] = [0, sorted.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (sorted[middle] <= wanted) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  sampleAt(time) { return Recording.search(this.times, time); }

  timeOf(frame) { return this.times[Recording.search(this.frames, frame)]; }

  // The samples either side of `time`, and how far it is between them. A body that leaves the
  // field or is put somewhere new stays at the first.
  #between(body, time) {
    const before = this.sampleAt(time);
    const after = Math.min(before + 1, this.samples - 1);
    const gap = this.times[after] - this.times[before];
    const glides = Math.hypot(...body.place.map((axis) => axis[after] - axis[before])) < Recording.TELEPORT_UUPS * gap
      && body.place[0][after] !== Recording.ABSENT;
    return glides ? { before, after, gap, share: Math.max(time - this.times[before], 0) / gap } : { before, after: before, gap: 1, share: 0 };
  }

  // [x, y, z] in uu, or null while the body is not on the field.
  placeOf(body, time) {
    const { before, after, share } = this.#between(body, time);
    if (body.place[0][before] === Recording.ABSENT) return null;
    return body.place.map((axis) => axis[before] + (axis[after] - axis[before]) * share);
  }

  velocityOf(body, time) {
    const { before, after, gap } = this.#between(body, time);
    return body.place.map((axis) => (axis[after] - axis[before]) / gap);
  }

  // The quaternion that turns the body's own axes into the arena's.
  turnOf(body, time) {
    const { before, after, share } = this.#between(body, time);
    if (body.turn[0][before] === Recording.ABSENT) return [0, 0, 0, 1];
    return Vector.unit(body.turn.map((part) => part[before] + (part[after] - part[before]) * share));
  }

  // Each car that is on the field, with its place.
  carsAt(time) { return this.cars.map((car) => [car, this.placeOf(car, time)]).filter(([, place]) => place); }

  // Where the body is, or where and when it lately left the field. Otherwise null.
  lastSeen(body, now) {
    for (let sample = this.sampleAt(now), time = now; now - time < Recording.REMEMBERED_S; time = this.times[--sample]) {
      const place = this.placeOf(body, time);
      if (place) return { place, time };
    }
    return null;
  }

  // The game removes the ball as it scores. It stays here, to show where it went in.
  ballAt(time) {
    const goal = this.goalAt(time);
    return goal || this.placeOf(this.ball, time) ? this.lastSeen(this.ball, goal?.time ?? time) : null;
  }

  // Where the body has been in the last `seconds`, latest first. `left` falls from 1 to 0 along it.
  pathOf(body, now, seconds) {
    const STEPS = 18;
    const path = [];
    for (let step = 0; step <= STEPS; step++) {
      const time = now - (seconds * step) / STEPS;
      const place = this.placeOf(body, time);
      if (!place || (step && Vector.length(Vector.between(place, path.at(-1).place)) > (Recording.TELEPORT_UUPS * seconds) / STEPS)) break;
      path.push({ place, time, left: 1 - step / STEPS });
    }
    return path;
  }

  // The [from, to] of the time for which the pad is gone, if it is.
  absenceOf(pad, time) { return pad.gone.find(([from, to]) => from <= time && time < to); }

  isBoosting(car, time) { return car.boosting[this.sampleAt(time)] === 1; }

  // The share of the last `seconds` for which the player had ball cam on.
  ballCamShare(car, time, seconds) {
    let share = 0;
    for (let sample = this.sampleAt(time), end = time; end > time - seconds; sample--) {
      const start = sample ? Math.max(this.times[sample], time - seconds) : time - seconds;
      share += (car.ballCam[sample] * (end - start)) / seconds;
      end = start;
    }
    return share;
  }

  boostOf(car, time) {
    const level = car.boost[this.sampleAt(time)];
    return level === Recording.ABSENT ? null : level;
  }

  // A team's chance of scoring within ten seconds, in percent, or null outside live play.
  threatAt(time, team) {
    const { times, [team]: percents } = this.chances;
    const before = Recording.search(times, time);
    const [age, gap] = [time - times[before], times[before + 1] - times[before]];
    if (age < 0 || age > Recording.THREAT_LASTS_S) return null;
    if (!(gap <= Recording.THREAT_LASTS_S)) return percents[before];
    return percents[before] + ((percents[before + 1] - percents[before]) * age) / gap;
  }

  clockAt(time) {
    const sample = this.sampleAt(time);
    const seconds = this.clock[sample];
    if (seconds < 0) return "–";
    const sign = this.overtime[sample] ? "+" : "";
    return `${sign}${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }

  scoreAt(time, team) {
    const scored = this.goals.filter((goal) => goal.team === team && goal.time <= time);
    return scored.reduce((sum, goal) => sum + goal.points, this.opening_score[team]);
  }

  // The goal being celebrated, if there is one.
  goalAt(time) {
    const goal = this.goals.findLast((scored) => scored.time <= time);
    const paused = this.phase[this.sampleAt(time)] === Recording.POST_GOAL;
    return goal && time - goal.time < (paused ? 5 : 0.5) ? goal : null;
  }
}
