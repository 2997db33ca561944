// The viewer's controls, and every link into it from the rest of the page.
"use strict";
(async () => {
  const viewer = document.getElementById("viewer");
  if (!viewer) return;
  const LEAD_S = 4; // a jump lands this long before its moment
  const SKIP_S = 5;
  const find = (selector) => viewer.querySelector(selector);
  const [slider, speed, banner] = [find("input"), find("[data-speed]"), find("[data-banner]")];
  const recording = await Recording.unpack(JSON.parse(document.getElementById("playback").textContent));
  const stage = new Stage(viewer, recording, toggle);
  let time = 0;
  let lastTick = null;
  let animation = null;
  let opener = null;

  function add(parent, tag, className = "", text = "") {
    return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
  }

  function write(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  const tanks = recording.cars.toSorted((a, b) => a.team.localeCompare(b.team)).map((car) => {
    const row = add(find("[data-tanks]"), "li", car.team);
    add(row, "bdi", `who ${car.team}`, car.name);
    return { car, row, figure: add(row, "b"), bar: add(row, "i") };
  });
  for (const goal of recording.goals) {
    add(find("[data-ticks]"), "i", goal.team).style.left = `${(100 * goal.time) / recording.duration}%`;
  }

  // A timeline's areas span the whole recording, so their box is its time axis.
  const timelines = [...document.querySelectorAll(".timeline .chart")].map((chart) => {
    const area = chart.querySelector(".area path");
    const playhead = area.parentNode.parentNode.appendChild(document.createElementNS(chart.namespaceURI, "path"));
    playhead.classList.add("playhead");
    chart.addEventListener("click", (event) => {
      if (event.target.closest("[data-frame]")) return;
      const box = area.getBoundingClientRect();
      watch(((event.clientX - box.left) / box.width) * recording.duration);
    });
    return { area, playhead, height: chart.querySelector(".plot .background").getAttribute("height") };
  });

  function show() {
    stage.draw(time);
    slider.value = time;
    slider.ariaValueText = recording.clockAt(time);
    write(find("[data-clock]"), recording.clockAt(time));
    for (const team of ["blue", "orange"]) write(find(`[data-score=${team}]`), `${recording.scoreAt(time, team)}`);
    const goal = recording.goalAt(time);
    write(banner, goal ? (goal.scorer ? `Goal: ${goal.scorer}` : "Own goal") : "");
    banner.className = `banner ${goal?.team ?? ""}`;
    for (const { car, row, figure, bar } of tanks) {
      const boost = recording.boostOf(car, time);
      row.classList.toggle("gone", !recording.placeOf(car, time));
      write(figure, `${boost ?? "–"}`);
      bar.style.setProperty("--level", `${boost ?? 0}%`);
    }
    for (const meter of viewer.querySelectorAll("[data-threat]")) {
      const threat = recording.threatAt(time, meter.dataset.threat);
      write(meter, threat === null ? "–" : `${Math.round(threat)}%`);
      meter.style.setProperty("--level", `${threat ?? 0}%`);
    }
    for (const { box, playhead, height } of timelines) {
      if (box) playhead.setAttribute("d", `M${box.x + (box.width * time) / recording.duration} 0v${height}`);
    }
  }

  function seek(wanted) {
    time = clamp(wanted, 0, recording.duration);
    show();
  }

  function tick(now) {
    // A tab in the background gets no ticks, and should not skip ahead when it returns.
    const elapsed = Math.min((now - (lastTick ?? now)) / 1000, 0.25);
    lastTick = now;
    animation = requestAnimationFrame(tick);
    seek(time + elapsed * speed.value);
    if (time >= recording.duration) setPlaying(false);
  }

  function setPlaying(playing) {
    cancelAnimationFrame(animation);
    lastTick = null;
    animation = playing ? requestAnimationFrame(tick) : null;
    viewer.classList.toggle("playing", playing);
    find("[data-play]").ariaLabel = playing ? "Pause" : "Play";
  }

  function toggle() {
    if (animation === null && time >= recording.duration) seek(0);
    setPlaying(animation === null);
  }

  function setFloating(floating) {
    if (floating === viewer.classList.contains("floating")) return;
    viewer.parentNode.style.height = floating ? `${viewer.parentNode.offsetHeight}px` : "";
    viewer.classList.toggle("floating", floating);
  }

  function close() {
    if (!viewer.classList.contains("floating")) return;
    setFloating(false);
    setPlaying(false);
    opener?.focus({ preventScroll: true });
  }

  function shareInView() {
    const box = viewer.parentNode.getBoundingClientRect();
    return (Math.min(box.bottom, innerHeight) - Math.max(box.top, 0)) / Math.min(box.height, innerHeight);
  }

  function watch(from) {
    setFloating(shareInView() < 0.75);
    seek(from);
    setPlaying(true);
    viewer.focus({ preventScroll: true });
  }

  function step(samples) {
    setPlaying(false);
    // Samples can share a time, where the game cut a goal replay out.
    const sample = recording.sampleAt(samples < 0 ? time - 0.001 : time);
    seek(recording.times[samples < 0 ? sample : sample + 1] ?? time);
  }

  function changeSpeed(by) {
    speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
  }

  function toGoal(goal) {
    if (goal) watch(goal.time - LEAD_S);
  }

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) viewer.requestFullscreen();
  }

  const keys = {
    " ": toggle,
    k: toggle,
    arrowleft: () => seek(time - SKIP_S),
    arrowright: () => seek(time + SKIP_S),
    ",": () => step(-1),
    ".": () => step(1),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    p: () => toGoal(recording.goals.findLast((goal) => goal.time < time)),
    n: () => toGoal(recording.goals.find((goal) => goal.time - LEAD_S > time)),
    home: () => seek(0),
    end: () => seek(recording.duration),
    v: () => stage.toggle3d(),
    c: () => stage.nextCamera(),
    f: toggleFullScreen,
    a: () => stage.steer((camera) => camera.turn(0.05, 0)),
    d: () => stage.steer((camera) => camera.turn(-0.05, 0)),
    w: () => stage.steer((camera) => camera.turn(0, 0.05)),
    s: () => stage.steer((camera) => camera.turn(0, -0.05)),
    z: () => stage.steer((camera) => camera.zoom(1.2)),
    x: () => stage.steer((camera) => camera.zoom(1 / 1.2)),
    escape: close,
  };

  document.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const ours = viewer.contains(event.target) || (event.target === document.body && shareInView() > 0.75);
    const pressesButton = event.key === " " && event.target.matches("button, select");
    if (!action || !ours || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-frame]");
    if (!link) return;
    opener = link;
    if (link.dataset.follow) {
      stage.useCamera(link.dataset.follow);
      stage.set3d(true);
    }
    watch(recording.timeOf(Number(link.dataset.frame)) - Number(link.dataset.lead ?? LEAD_S));
  });
  document.addEventListener("scroll", () => shareInView() >= 0.75 && setFloating(false), { passive: true });
  find("[data-play]").addEventListener("click", toggle);
  find("[data-full-screen]").addEventListener("click", toggleFullScreen);
  find("[data-full-screen]").hidden = !document.fullscreenEnabled;
  find("[data-close]").addEventListener("click", close);
  slider.max = recording.duration;
  slider.addEventListener("input", () => seek(Number(slider.value)));
  new ResizeObserver(() => {
    for (const timeline of timelines) timeline.box = timeline.area.getBBox();
    show();
  }).observe(find(".stage"));

  // `#frame=1234` opens on a moment. Otherwise begin on the first sample that has cars in it.
  const linked = location.hash.match(/^#frame=(\d+)$/);
  const first = recording.times.find((at) => recording.carsAt(at).length);
  seek(linked ? recording.timeOf(Number(linked[1])) - LEAD_S : (first ?? 0) + 0.5);
  if (linked) viewer.scrollIntoView({ behavior: "instant" });
  viewer.classList.add("ready");
})();
