// The 3D view's shaders. Each material is the body of a function that colours one pixel.
"use strict";
const Shaders = {
  vertex: `#version 300 es
    layout(location = 0) in vec3 a_local;
    layout(location = 1) in vec3 a_normal;
    layout(location = 2) in vec4 a_colour;
    uniform vec3 u_place, u_size, u_eye;
    uniform vec4 u_turn, u_tint;
    uniform mat3 u_lens;
    out vec3 local, world, normal;
    out vec4 colour;
    const float NEAREST_UU = 12.;
    vec3 turned(vec3 v) { return v + 2. * cross(u_turn.xyz, cross(u_turn.xyz, v) + u_turn.w * v); }
    void main() {
      local = a_local;
      world = u_place + turned(a_local * u_size);
      normal = turned(a_normal / u_size);
      colour = a_colour * u_tint;
      vec3 seen = (world - u_eye) * u_lens;
      gl_Position = vec4(seen.xy, seen.z - 2. * NEAREST_UU, seen.z);
    }`,

  fragment: (material) => `#version 300 es
    precision highp float;
    uniform vec3 u_eye;
    uniform vec3 u_field; // half its width, half its length, and half the width of a goal or 0
    in vec3 local, world, normal;
    in vec4 colour;
    out vec4 pixel;
    const vec3 SUN = vec3(.36, .2, .91), BLUE = vec3(.2, .52, 1.), ORANGE = vec3(1., .52, .14);

    vec3 towardsEye() { return normalize(u_eye - world); }
    vec3 teamColour() { return mix(BLUE, ORANGE, smoothstep(-500., 500., world.y)); }

    // How much of this pixel a line covers, so that a far line fades and does not flicker.
    float line(float away, float width) {
      float blur = fwidth(away) + .01;
      return (clamp(away + blur, -width, width) - clamp(away - blur, -width, width)) / (2. * blur);
    }

    float honeycomb(vec2 at, float size, float width) {
      const vec2 CELL = vec2(1., 1.732);
      vec2 a = mod(at / size, CELL) - CELL / 2., b = mod(at / size + CELL / 2., CELL) - CELL / 2.;
      vec2 inside = abs(dot(a, a) < dot(b, b) ? a : b);
      float away = (.5 - max(inside.x, dot(inside, CELL / 2.))) * size;
      float blur = length(fwidth(at));
      return clamp(1. + (width - away) / blur, 0., 1.) * min(width / blur, 1.) * (1. - smoothstep(0., size / 3., blur));
    }

    vec3 lit(vec3 paint) {
      vec3 eye = towardsEye(), facing = normalize(dot(normal, eye) < 0. ? -normal : normal);
      float light = .52 + .42 * dot(facing, SUN) + .3 * dot(facing, eye);
      float glint = pow(max(dot(facing, normalize(SUN + eye)), 0.), 40.);
      return paint * max(light, .3) + .25 * glint + .16 * pow(1. - dot(facing, eye), 3.);
    }

    vec4 shade() { ${material} }
    void main() { pixel = shade(); }`,

  materials: {
    // The colour's last part is how far the surface shines by its own light.
    solid: "return vec4(mix(lit(colour.rgb), colour.rgb, colour.a), 1.);",
    // It fades near the lens, so that the trail of the car in front does not hide the play.
    light: "return vec4(colour.rgb, colour.a * smoothstep(90., 380., distance(world, u_eye)));",
    blur: "return vec4(colour.rgb, colour.a * (1. - smoothstep(.35, 1., length(local.xy))));",
    bubble: "return vec4(colour.rgb, colour.a * (1. - .8 * abs(dot(normalize(normal), towardsEye()))));",
    sky: `
      float height = normalize(local).z;
      vec3 horizon = mix(vec3(.1, .18, .36), vec3(.3, .17, .22), .5 + .5 * normalize(local).y);
      return vec4(mix(horizon, vec3(.04, .065, .14), smoothstep(0., height > 0. ? .7 : .08, abs(height))), 1.);`,
    // Twelve panels, around the corners of an icosahedron.
    ball: `
      vec3 at = abs(normalize(local));
      vec3 near = .526 * at + .851 * at.yzx, far = abs(.526 * at - .851 * at.yzx);
      float first = max(near.x, max(near.y, near.z));
      float middle = near.x + near.y + near.z - first - min(near.x, min(near.y, near.z));
      float second = max(middle, max(far.x, max(far.y, far.z)));
      vec3 paint = mix(vec3(.97, .98, 1.), vec3(.2, .24, .32), smoothstep(.3, .32, first - second));
      return vec4(lit(paint * (.6 + .4 * smoothstep(.005, .025, first - second))) + .08, 1.);`,
    turf: `
      vec2 at = abs(world.xy);
      float mown = smoothstep(-.02, .02, sin(at.y * 3.1416 / 640.));
      vec3 paint = vec3(.085, .25, .18) * (1. + .18 * mown) + .06 * honeycomb(world.xy, 128., 2.);
      paint = mix(paint, teamColour() * .42, .06 + .42 * smoothstep(.45, 1.05, at.y / u_field.y));
      float chalk = max(line(world.y, 14.), line(length(at) - u_field.x / 4., 14.));
      if (u_field.z > 0.) {
        float box = max(at.x - 1.9 * u_field.z, u_field.y - 1250. - at.y);
        chalk = max(chalk, max(line(box, 12.), line(at.y - u_field.y, 14.)));
      }
      return vec4(mix(paint, mix(vec3(1.), teamColour(), .25), .6 * chalk), 1.);`,
    // The colour's last part is how solid the wall is. From outside it is almost clear.
    wall: `
      vec3 across = abs(normal);
      float mesh = honeycomb(across.z > .75 ? world.xy : across.x > .8 ? world.yz : world.xz, 230., 4.);
      vec3 paint = mix(colour.rgb + teamColour() * .16, teamColour() + .15, mesh * (1. - .8 * colour.a));
      float solid = mix(colour.a, 1., .42 * mesh * mix(1., .3, smoothstep(900., 2000., world.z)));
      return vec4(paint, dot(normal, u_eye - world) > 0. ? solid : .2 * solid);`,
    crowd: `
      vec3 seats = world / vec3(70., 70., 45.);
      float chance = fract(sin(dot(floor(seats), vec3(12.99, 78.23, 37.72))) * 437.585);
      float sparkle = mix(pow(chance, 5.), .17, clamp(length(fwidth(seats)) - .4, 0., 1.));
      return vec4(colour.rgb + (teamColour() * .3 + .08) * sparkle * colour.a, 1.);`,
  },
};
