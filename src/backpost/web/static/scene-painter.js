// Draws meshes with WebGL. It knows nothing of the game.
"use strict";
class Painter {
  // Returns null where the browser has no WebGL 2, or its driver refuses a shader.
  static on(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    const painter = gl && !gl.isContextLost() ? new Painter(gl) : null;
    return painter && Object.values(painter.materials).every(Boolean) ? painter : null;
  }

  constructor(gl) {
    this.gl = gl;
    this.materials = Object.fromEntries(
      Object.entries(Shaders.materials).map(([name, material]) => [name, this.#compile(material)]),
    );
    gl.enable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  #compile(material) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, Shaders.vertex], [gl.FRAGMENT_SHADER, Shaders.fragment(material)]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      console.error(...gl.getAttachedShaders(program).map((shader) => gl.getShaderInfoLog(shader)));
      return null;
    }
    const names = ["place", "size", "turn", "tint", "eye", "lens", "field"];
    return { program, ...Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, `u_${name}`)])) };
  }

  // Sends a Mesh to the graphics card. Give an earlier result as `model` to replace its contents.
  load(mesh, model = { array: this.gl.createVertexArray(), buffer: this.gl.createBuffer() }) {
    const { gl } = this;
    gl.bindVertexArray(model.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, model.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(mesh.numbers), gl.DYNAMIC_DRAW);
    [3, 3, 4].forEach((size, index) => {
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, size, gl.FLOAT, false, 4 * Mesh.NUMBERS_PER_CORNER, 12 * index);
    });
    return Object.assign(model, { corners: mesh.numbers.length / Mesh.NUMBERS_PER_CORNER });
  }

  // Starts a picture through a Lens.
  begin(lens, field) {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const material of Object.values(this.materials)) {
      gl.useProgram(material.program);
      gl.uniform3fv(material.eye, lens.eye);
      gl.uniform3fv(material.field, field);
      gl.uniformMatrix3fv(material.lens, false, lens.axes.flat());
    }
  }

  // Only a solid or the ball hides what is drawn after it. The rest is layered in the order drawn.
  draw(name, model, { place = [0, 0, 0], turn = [0, 0, 0, 1], size = 1, tint = [1, 1, 1, 1] } = {}) {
    const { gl } = this;
    const material = this.materials[name];
    gl.useProgram(material.program);
    gl.depthMask(name === "solid" || name === "ball");
    gl.uniform3fv(material.place, place);
    gl.uniform3fv(material.size, Array.isArray(size) ? size : [size, size, size]);
    gl.uniform4fv(material.turn, turn);
    gl.uniform4fv(material.tint, tint);
    gl.bindVertexArray(model.array);
    gl.drawArrays(gl.TRIANGLES, 0, model.corners);
  }
}
