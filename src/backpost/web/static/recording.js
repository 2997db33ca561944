// A match as web/viewer/playback.py packs it, and its state at any moment.
"use strict";
class Recording {
  static ABSENT = -32768;
  static POST_GOAL = 3;
  static THREAT_LASTS_S = 0.75; // in live play there is a new one twice a second
  // A body that seems to move faster than this was put somewhere new, as for a kickoff.
  static TELEPORT_UUPS = 12000;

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
    this.times = Float64Array.from(next(Int32Array), (hundredths) => hundredths / 100);
    [this.clock, this.overtime, this.phase] = [next(), next(), next()];
    this.ball = { place: [next(), next(), next()] };
    this.cars = packed.players.map((player) => ({
      ...player, place: [next(), next(), next()], heading: next(), boost: next(),
    }));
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

  // The samples either side of `time`, and how far it is between them.
  #between(time) {
    const before = this.sampleAt(time);
    const after = Math.min(before + 1, this.samples - 1);
    const gap = this.times[after] - this.times[before];
    return { before, after, gap, share: gap > 0 ? Math.max(time - this.times[before], 0) / gap : 0 };
  }

  // [x, y, z] in uu, or null while the body is not on the field.
  placeOf(body, time) {
    const { before, after, gap, share } = this.#between(time);
    if (body.place[0][before] === Recording.ABSENT) return null;
    const [from, to] = [before, after].map((i) => body.place.map((axis) => axis[i] * this.uu_per_step));
    const moved = Math.hypot(...to.map((value, axis) => value - from[axis]));
    if (body.place[0][after] === Recording.ABSENT || moved > Recording.TELEPORT_UUPS * gap) return from;
    return from.map((value, axis) => value + (to[axis] - value) * share);
  }

  // Radians from +x towards +y.
  headingOf(car, time) {
    const { before, after, share } = this.#between(time);
    const turn = this.steps_per_turn;
    const change = car.heading[after] === Recording.ABSENT ? 0 : car.heading[after] - car.heading[before];
    const shortest = ((change + 1.5 * turn) % turn) - turn / 2;
    return ((car.heading[before] + shortest * share) / turn) * 2 * Math.PI;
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
