// The viewer's picture: from above or in 3D, and through which camera.
"use strict";
class Stage {
  #scene = null; // built when it is first asked for, since a reader may never open it
  #time = 0;

  // `onTap` is called for a click on the picture that was no drag.
  constructor(viewer, recording, onTap) {
    const find = (selector) => viewer.querySelector(selector);
    Object.assign(this, { viewer, recording });
    [this.canvas, this.choice, this.button, this.notice] = ["scene", "camera", "3d", "no-webgl"].map((name) => find(`[data-${name}]`));
    this.above = new ArenaView(find("[data-above]"), recording);
    this.labels = new SceneLabels(find("[data-labels]"), recording);
    this.cameras = {
      ...recording.cars.map((car) => new PlayerCamera(recording, car)),
      blue: new GoalCamera(recording, -1), orange: new GoalCamera(recording, 1), free: new FreeCamera(recording),
    };
    this.button.addEventListener("click", () => this.toggle3d());
    this.choice.addEventListener("change", () => this.useCamera(this.choice.value));
    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // lets the browser give it back
      this.#scene = null;
      if (this.is3d) this.set3d(true);
    });
    this.#listenToPointers(find(".stage"), onTap);
    this.useCamera(this.choice.value);
  }

  get is3d() { return this.viewer.classList.contains("in-3d"); }

  get #isFree() { return this.is3d && this.choice.value === "free"; }

  set3d(wanted) {
    if (wanted && !this.#scene) {
      const painter = Painter.on(this.canvas);
      this.#scene = painter && new SceneView(painter, this.canvas, this.recording);
    }
    this.notice.hidden = !wanted || Boolean(this.#scene);
    this.button.ariaPressed = this.viewer.classList.toggle("in-3d", wanted && Boolean(this.#scene));
    this.draw();
  }

  toggle3d() { this.set3d(!this.is3d); }

  // `name` is a player's index, blue, orange or free.
  useCamera(name) {
    this.choice.value = this.viewer.dataset.view = name;
    this.cameras.free.centre = null;
    this.draw();
  }

  nextCamera() {
    if (!this.is3d) return this.set3d(true);
    this.useCamera(this.choice.options[(this.choice.selectedIndex + 1) % this.choice.length].value);
  }

  // Calls `move` with the free camera, if that is the one in use.
  steer(move) {
    if (!this.#isFree) return;
    move(this.cameras.free);
    this.draw();
  }

  draw(time = this.#time) {
    this.#time = time;
    this.above.draw(time);
    const { clientWidth, clientHeight } = this.canvas;
    if (!this.is3d || !clientHeight) return;
    const camera = this.cameras[this.choice.value];
    const shot = camera.shot(time);
    const lens = new Lens(shot ?? this.cameras.free.shot(time), clientWidth / clientHeight);
    this.#scene.draw(time, lens);
    this.labels.draw(time, lens, shot && camera.car);
  }

  // One pointer turns the free camera. Two, or one with Shift, slide it, and a pinch zooms.
  #listenToPointers(picture, onTap) {
    const held = new Map();
    const spread = () => Vector.length(Vector.between(...held.values()));
    let dragged = 0;
    picture.addEventListener("pointerdown", (event) => {
      if (!held.size) dragged = 0;
      if (!this.#isFree || event.button) return;
      held.set(event.pointerId, [event.clientX, event.clientY]);
      picture.setPointerCapture(event.pointerId);
    });
    picture.addEventListener("pointermove", (event) => {
      if (!held.has(event.pointerId)) return;
      const at = [event.clientX, event.clientY];
      const moved = Vector.between(held.get(event.pointerId), at);
      const before = held.size > 1 && spread();
      held.set(event.pointerId, at);
      dragged += Vector.length(moved);
      const by = Vector.scale(moved, 1 / picture.clientHeight / held.size);
      this.steer((camera) => {
        if (before) camera.zoom(spread() / before);
        if (before || event.shiftKey) camera.slide(...by);
        else camera.turn(...by);
      });
    });
    picture.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
    picture.addEventListener("click", () => dragged < 5 && onTap());
    picture.addEventListener("wheel", (event) => this.steer((camera) => {
      event.preventDefault();
      camera.zoom(Math.exp(-event.deltaY / 600));
    }), { passive: false });
  }
}
