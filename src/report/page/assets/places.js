// Finds the point of the body under a click, and writes its `at` as a preset would.

// The forms of place, as job/page_places.c numbers them.
const [NO_PLACE, INDEX, FRACTION, FRACTIONS, POLAR, POINT] = [0, 1, 2, 3, 4, 5];
// Pixels by which a click may miss a line or a dot, or move while it is held.
const CLICK_SLACK = 6;

// A spot is some `vertices` and their `weights`, which sum to 1.
const blend = ({ vertices, weights }, valueOf) => vertices.reduce((sum, vertex, i) => sum + weights[i] * valueOf(vertex), 0);

// Each of these takes the vertices' `points` on the screen, and gives a spot or null.
function spotOnTriangle(vertices, points, [x, y]) {
  const areas = vertices.map((_, i) => {
    const [p, q] = [points[vertices[(i + 1) % 3]], points[vertices[(i + 2) % 3]]];
    return (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x);
  });
  const weights = areas.map((area) => area / (areas[0] + areas[1] + areas[2]));
  return weights.every((weight) => weight >= 0 && weight <= 1) ? { vertices, weights, miss: 0 } : null;
}

function spotOnLine(vertices, points, [x, y]) {
  const [p, q] = vertices.map((vertex) => points[vertex]);
  const [right, down] = [q[0] - p[0], q[1] - p[1]];
  const share = clamp(((x - p[0]) * right + (y - p[1]) * down) / (right * right + down * down || 1), 0, 1);
  const miss = Math.hypot(p[0] + share * right - x, p[1] + share * down - y);
  return miss <= CLICK_SLACK ? { vertices, weights: [1 - share, share], miss } : null;
}

// The nearest face under the click, unless a line or a dot lies within reach in front of it.
function spotAt({ triangles, lines, dots }, points, click) {
  const cells = (corners, size) => Array.from({ length: corners.length / size }, (_, i) => [...corners.subarray(size * i, size * i + size)]);
  const nearness = (spot) => blend(spot, (vertex) => points[vertex][2]);
  const faces = cells(triangles, 3).map((corners) => spotOnTriangle(corners, points, click));
  const [face] = faces.filter(Boolean).sort((a, b) => nearness(b) - nearness(a));
  const [line] = [...cells(lines, 2), ...dots.map((vertex) => [vertex, vertex])]
    .map((ends) => spotOnLine(ends, points, click))
    .filter((spot) => spot && (!face || nearness(spot) > nearness(face) - 2 * CLICK_SLACK))
    .sort((a, b) => a.miss - b.miss);
  return line ?? face ?? null;
}

class Places {
  constructor(bodySize) {
    // For each vertex: its part, its form and three numbers.
    this.values = arrayNamed("places", Float32Array);
    this.metreDecimals = clamp(3 - Math.floor(Math.log10(bodySize)), 0, 9);
  }

  partOf(vertex) {
    return this.values[5 * vertex];
  }

  formOf(vertex) {
    return this.values[5 * vertex + 1];
  }

  numberOf(vertex, index) {
    return this.values[5 * vertex + 2 + index];
  }

  // The spot with only the vertices that can be interpolated, or null if none has a place.
  narrow({ vertices, weights }) {
    const placed = [...vertices.keys()].filter((i) => this.formOf(vertices[i]) !== NO_PLACE).sort((i, j) => weights[j] - weights[i]);
    if (!placed.length) {
      return null;
    }
    const main = vertices[placed[0]];
    const form = this.formOf(main);
    // A closed rod's fraction jumps from 1 to 0.
    const isBeside = (vertex) => form !== FRACTION || Math.abs(this.numberOf(vertex, 0) - this.numberOf(main, 0)) <= 0.5;
    const kept = placed.filter((i) => form !== INDEX && this.partOf(vertices[i]) === this.partOf(main) && isBeside(vertices[i]));
    const total = kept.reduce((sum, i) => sum + weights[i], 0);
    return total > 0 ? { vertices: kept.map((i) => vertices[i]), weights: kept.map((i) => weights[i] / total) } : { vertices: [main], weights: [1] };
  }

  // The keys of an event or a pickup at a narrowed spot.
  textOf(spot) {
    const [main] = spot.vertices;
    const round = (value, decimals) => Number(value.toFixed(decimals)) + 0;
    const mean = (index) => blend(spot, (vertex) => this.numberOf(vertex, index));
    const fraction = (index) => round(clamp(mean(index), 0, 1), 3);
    // A vertex on the axis has no angle.
    const along = (wave) => blend(spot, (vertex) => wave((this.numberOf(vertex, 1) * Math.PI) / 180) || 0);
    const numbers = {
      [INDEX]: () => [mean(0)],
      [FRACTION]: () => [fraction(0)],
      [FRACTIONS]: () => [fraction(0), fraction(1)],
      [POLAR]: () => [fraction(0), round((Math.atan2(along(Math.sin), along(Math.cos)) * 180) / Math.PI, 1)],
      [POINT]: () => [0, 1, 2].map((axis) => round(mean(axis), this.metreDecimals)),
    }[this.formOf(main)]();
    const part = facts.parts[this.partOf(main)];
    return `${part ? `"part": ${JSON.stringify(part.name)}, ` : ""}"at": ${numbers.length > 1 ? `[${numbers.join(", ")}]` : numbers[0]}`;
  }
}

// Calls `action` with [right, down] in the canvas for a click that was no drag, or for Enter, which
// stands for the middle.
function onPick(canvas, action) {
  let start = null;
  canvas.addEventListener("pointerdown", (event) => (start = event.isPrimary && event.button === 0 ? event : null));
  canvas.addEventListener("pointermove", (event) => {
    if (start && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > CLICK_SLACK) {
      start = null;
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    if (start) {
      action([event.clientX - left, event.clientY - top]);
    }
    start = null;
  });
  onKeys(canvas, { Enter: () => action([canvas.clientWidth / 2, canvas.clientHeight / 2]) });
}
