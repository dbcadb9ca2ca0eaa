// Draws the body in three dimensions on a plain canvas, far parts first.

// Kinds of vertex from this one up are no beads.
const ANCHOR = 4;
// A face takes its full colour once it has moved by 1 / gain of the shape's largest displacement.
const TINT = { sunk: [50, 140, 255], still: [205, 205, 205], risen: [255, 140, 40], gain: 1.5 };
const DOT_COLOURS = { bead: "#ff9d5c", held: "#7b8494", mallet: "#e8564fcc", picked: "#3ddc84" };
const WALL_INK = [91, 200, 242];
const HOME_CAMERA = { heading: -0.4, tilt: 0.5, zoom: 1 };

class Viewer {
  constructor(canvas) {
    this.canvas = canvas;
    this.rest = arrayNamed("rest", Float32Array);
    this.kinds = arrayNamed("kinds", Uint8Array);
    this.triangles = arrayNamed("triangles", Uint16Array);
    this.lines = arrayNamed("lines", Uint16Array);
    const corners = arrayNamed("wall_points", Float32Array);
    this.wallPoints = Array.from({ length: corners.length / 3 }, (_, i) => [...corners.subarray(3 * i, 3 * i + 3)]);
    this.wallTriangles = arrayNamed("wall_triangles", Uint16Array);
    this.shapes = arrayNamed("shapes", Int8Array);
    this.details = facts.animation?.travels ? arrayNamed("details", Int8Array) : null;
    const inSheet = new Set(this.triangles);
    this.dots = [...this.kinds.keys()].filter((v) => !inSheet.has(v) && (this.kinds[v] < ANCHOR || !inSheet.size));
    this.frame();
    this.camera = { ...HOME_CAMERA };
    this.scene = { shape: 0, size: 0, tint: 0, time: 0, balls: [] };
    this.places = new Places(this.radius);
    this.picked = null;
    this.listen();
  }

  get shapeCount() {
    return this.shapes.length / this.rest.length;
  }

  // Where a vertex is in a shape that is drawn `size` metres large.
  placeOf(vertex, shape, size) {
    return [0, 1, 2].map((axis) => {
      const at = shape * this.rest.length + 3 * vertex + axis;
      return this.rest[3 * vertex + axis] + (size * ((this.shapes[at] ?? 0) + (this.details?.[at] ?? 0) / 254)) / 127;
    });
  }

  // Finds the points that must stay in view: the body at rest, wherever a chain or a cloth goes, and the
  // walls, though not all of a long tube.
  frame() {
    const sizes = this.details ? facts.animation.steps : [];
    const shown = [0, ...sizes.keys()].filter((shape) => shape % 10 === 0);
    const points = shown.flatMap((shape) => Array.from(this.kinds, (_, v) => this.placeOf(v, shape, 127 * (sizes[shape] ?? 0))));
    const reach = 2 * points.reduce((most, point) => Math.max(most, Math.hypot(...point)), 0);
    this.wallPoints.forEach((point) => points.push(point.map((part) => clamp(part, -reach, reach))));
    const bound = (pick, axis) => points.reduce((most, point) => pick(most, point[axis]), points[0][axis]);
    this.middle = [0, 1, 2].map((axis) => (this.details || this.wallPoints.length ? (bound(Math.min, axis) + bound(Math.max, axis)) / 2 : 0));
    this.outline = points.map((point) => plus(point, -1, this.middle));
    this.radius = this.outline.reduce((most, point) => Math.max(most, Math.hypot(...point)), 1e-3);
  }

  listen() {
    const { canvas, camera } = this;
    const move = (change) => {
      Object.assign(camera, change);
      this.draw();
    };
    const turn = (right, down) => move({ heading: camera.heading + right, tilt: clamp(camera.tilt + down, -1.57, 1.57) });
    const zoomBy = (factor) => move({ zoom: clamp(camera.zoom * factor, 0.3, 20) });
    onDrag(canvas, { drag: (right, down) => turn(right / 120, down / 120) });
    onKeys(canvas, {
      ArrowLeft: () => turn(-0.1, 0),
      ArrowRight: () => turn(0.1, 0),
      ArrowUp: () => turn(0, -0.1),
      ArrowDown: () => turn(0, 0.1),
    });
    addZoom(canvas, { step: 1.25, zoomBy, reset: () => move(HOME_CAMERA), wheel: true });
    onPick(canvas, (click) => this.pick(click));
    addEventListener("resize", () => this.draw());
  }

  // Where each vertex is on the screen, as the body is now drawn.
  screenPoints() {
    const { project } = this.projector(this.canvas.clientWidth, this.canvas.clientHeight);
    return Array.from(this.kinds, (_, vertex) => project(this.placeOf(vertex, this.scene.shape, this.scene.size)));
  }

  // Marks the point of the body under a click, and shows its `at`.
  pick(click) {
    const spot = spotAt(this, this.screenPoints(), click);
    this.picked = spot && this.places.narrow(spot);
    byId("place").textContent = this.picked ? this.places.textOf(this.picked) : "";
    this.draw();
  }

  // Names each colour that is drawn. Returns a function that labels the ends of the faces' scale.
  fillKey(key, { tinted, mallet }) {
    const labelScale = tinted && this.triangles.length ? addScale(key, [TINT.sunk, TINT.still, TINT.risen]) : () => {};
    const dots = new Set([...this.dots.map((v) => (this.kinds[v] ? "held" : "bead")), ...(mallet ? ["mallet"] : [])]);
    dots.forEach((name) => addSwatch(key, name, DOT_COLOURS[name], "dot"));
    new Set(facts.markers?.map(({ kind }) => kind)).forEach((kind) => addSwatch(key, kind, MARKER_COLOURS[kind]));
    if (this.wallPoints.length) {
      addSwatch(key, "wall", `rgb(${WALL_INK})`);
    }
    return labelScale;
  }

  // `size` is the metres drawn, and `tint` the depth of colour, at a shape's largest displacement.
  // Each ball is a mallet: the `place` where it would touch, and the `up` from there.
  show(scene) {
    Object.assign(this.scene, scene);
    this.draw();
  }

  // To [right, down, towards the eye], in pixels.
  projector(width, height) {
    const { heading, tilt, zoom } = this.camera;
    const [ch, sh, ct, st] = [Math.cos(heading), Math.sin(heading), Math.cos(tilt), Math.sin(tilt)];
    let wide = 0.3 * this.radius;
    let tall = wide;
    for (const point of this.outline) {
      const reach = Math.hypot(point[0], point[1]);
      wide = Math.max(wide, reach);
      tall = Math.max(tall, Math.abs(point[2]) * ct + reach * Math.abs(st));
    }
    const scale = 0.44 * zoom * Math.min(width / wide, height / (tall + 0.1 * this.radius));
    const project = (point) => {
      const [x, y, z] = plus(point, -1, this.middle);
      const away = x * sh + y * ch;
      return [width / 2 + scale * (x * ch - y * sh), height / 2 - scale * (z * ct + away * st), scale * (z * st - away * ct)];
    };
    return { project, scale };
  }

  // Blue where it has sunk and orange where it has risen, lit from beside the eye.
  faceOf(index, points, shape) {
    const corners = this.triangles.subarray(index, index + 3);
    const [a, b, c] = Array.from(corners, (corner) => points[corner]);
    const cross = (p, q, r, i, j) => (q[i] - p[i]) * (r[j] - p[j]) - (q[j] - p[j]) * (r[i] - p[i]);
    const normalOf = (p, q, r) => [cross(p, q, r, 1, 2), cross(p, q, r, 2, 0), cross(p, q, r, 0, 1)];
    const seen = normalOf(a, b, c);
    const light = 0.4 + (0.6 * Math.abs(-0.3 * seen[0] - 0.5 * seen[1] + 0.81 * seen[2])) / (Math.hypot(...seen) || 1);
    const up = normalOf(...Array.from(corners, (corner) => this.rest.subarray(3 * corner, 3 * corner + 3)));
    let rise = 0;
    corners.forEach((corner) => up.forEach((part, axis) => (rise += part * shape[3 * corner + axis])));
    rise *= this.scene.tint / (3 * 127 * Math.hypot(...up) || 1);
    const ink = rise > 0 ? TINT.risen : TINT.sunk;
    const depth = Math.min(1, TINT.gain * Math.abs(rise));
    const colour = ink.map((part, c) => Math.round(light * (TINT.still[c] + depth * (part - TINT.still[c]))));
    return { near: (a[2] + b[2] + c[2]) / 3, path: [a, b, c], colour: `rgb(${colour})`, width: 0.6 };
  }

  // Like glass, a wall is clearest where it faces the eye.
  paneOf(index, points) {
    const path = Array.from(this.wallTriangles.subarray(index, index + 3), (corner) => points[corner]);
    const facing = Math.abs(unit(crossed(plus(path[1], -1, path[0]), plus(path[2], -1, path[0])))[2]);
    return { near: (path[0][2] + path[1][2] + path[2][2]) / 3, path, colour: `rgba(${WALL_INK},${0.3 - 0.2 * facing})`, width: 0 };
  }

  draw() {
    const { pen, width, height } = penFor(this.canvas);
    const { project, scale } = this.projector(width, height);
    const { rest, scene } = this;
    const shape = this.shapeCount ? this.shapes.subarray(scene.shape * rest.length) : new Int8Array(rest.length);
    const placeOf = (vertex) => this.placeOf(vertex, scene.shape, scene.size);
    const points = this.screenPoints();
    const items = [];
    for (let i = 0; i < this.triangles.length; i += 3) {
      items.push(this.faceOf(i, points, shape));
    }
    const wallPoints = this.wallPoints.map(project);
    for (let i = 0; i < this.wallTriangles.length; i += 3) {
      items.push(this.paneOf(i, wallPoints));
    }
    for (let i = 0; i < this.lines.length; i += 2) {
      const path = [points[this.lines[i]], points[this.lines[i + 1]]];
      items.push({ near: (path[0][2] + path[1][2]) / 2, path, colour: "#cfd5df", width: 2 });
    }
    const dot = (at, colour, size) => items.push({ near: at[2] + size / 2, path: [at, at], colour, width: size });
    for (const v of this.dots) {
      dot(points[v], this.kinds[v] ? DOT_COLOURS.held : DOT_COLOURS.bead, this.kinds[v] || points.length < 12 ? 9 : 4);
    }
    for (const marker of facts.markers ?? []) {
      for (const line of markerLines(marker, { middle: this.middle, size: this.radius, time: scene.time, placeOf })) {
        const path = line.map(project);
        path.slice(1).forEach((end, i) => {
          const near = (path[i][2] + end[2]) / 2 + (marker.place ? 0 : 8);
          items.push({ near, path: [path[i], end], colour: MARKER_COLOURS[marker.kind], width: marker.place ? 1 : 4 });
        });
      }
    }
    const ball = 0.05 * this.radius;
    for (const { place, up } of scene.balls) {
      // In front, since its magnified dent would bury it.
      const [x, y] = project(plus(place, ball, up));
      dot([x, y, Infinity], DOT_COLOURS.mallet, 2 * ball * scale);
    }
    if (this.picked) {
      const [x, y] = [0, 1].map((axis) => blend(this.picked, (vertex) => points[vertex][axis]));
      dot([x, y, Number.MAX_VALUE], DOT_COLOURS.picked, 9);
    }
    pen.lineCap = pen.lineJoin = "round";
    for (const item of items.sort((a, b) => a.near - b.near)) {
      pen.fillStyle = pen.strokeStyle = item.colour;
      pen.lineWidth = item.width;
      pen.beginPath();
      item.path.forEach((at, number) => pen.lineTo(at[0] + 0.01 * number, at[1]));
      pen.fill();
      if (item.width) {
        pen.stroke();
      }
    }
  }
}
