// Axes against time or frequency.

const MARGIN = { left: 58, right: 26, top: 8, bottom: 22 };

// Returns round values between two bounds, and the step between them.
function roundTicks(low, high, most) {
  const rough = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * (1 - 1e-9));
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return { step, values: Array.from({ length: count }, (_, i) => (first + i) * step) };
}

// The part of a canvas that lies within the axes.
function boxOf(canvas) {
  return {
    x: MARGIN.left,
    y: MARGIN.top,
    width: Math.max(1, canvas.clientWidth - MARGIN.left - MARGIN.right),
    height: canvas.clientHeight - MARGIN.top - MARGIN.bottom,
  };
}

// Tells `point` where a pointer or a finger is, as shares of the box from its top left corner.
function onPoint(canvas, point) {
  for (const type of ["pointerdown", "pointermove"]) {
    canvas.addEventListener(type, (event) => {
      const box = boxOf(canvas);
      const { left, top } = canvas.getBoundingClientRect();
      const across = (event.clientX - left - box.x) / box.width;
      if (event.isPrimary) {
        point(clamp(across, 0, 1), clamp((event.clientY - top - box.y) / box.height, 0, 1));
      }
    });
  }
}

// Round times within a view, as [label, time], for an axis of so many pixels.
function timeTicks(view, width) {
  const { step, values } = roundTicks(view.start, view.end, Math.max(3, width / 70));
  return values.map((time) => [timeText(time, step, view.end), time]);
}

// Round frequencies for a logarithmic axis, as [label, hertz], and about `most` of them or fewer.
function frequencyTicks(low, high, most) {
  const within = (factors) =>
    [10, 100, 1000, 10000].flatMap((power) => factors.map((factor) => factor * power)).filter((hz) => hz >= low && hz <= high);
  const spread = within([1, 2, 5]).length <= most ? within([1, 2, 5]) : within([1, 3]).length <= most ? within([1, 3]) : within([1]);
  const values = high / low > 6 ? spread : roundTicks(low, high, Math.max(3, 0.6 * most)).values;
  return values.map((hz) => [hz < 1000 ? `${short(hz, 5)} Hz` : `${short(hz / 1000, 5)} kHz`, hz]);
}

// `view` has the places at the `start` and `end` of the lower axis, which are times unless
// `lowerTicks` labels them otherwise. `ticks` are the left axis' [label, share of the height].
// Returns the pen, the box, and a function that finds a place in it.
function drawAxes(canvas, view, ticks, lowerTicks = timeTicks) {
  const { pen, height } = penFor(canvas);
  const box = boxOf(canvas);
  const xOf = (place) => box.x + (box.width * (place - view.start)) / (view.end - view.start);
  const [grid, faint] = ["grid", "faint"].map(colourNamed);
  const mark = (label, x, y, line) => {
    pen.fillStyle = grid;
    pen.fillRect(...line);
    pen.fillStyle = faint;
    pen.fillText(label, x, y);
  };
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (const [label, share] of ticks) {
    const y = box.y + box.height * (1 - share);
    mark(label, box.x - 6, y, [box.x - 3, y, box.width + 3, 1]);
  }
  pen.textAlign = "center";
  for (const [label, place] of lowerTicks(view, box.width)) {
    mark(label, xOf(place), height - 8, [xOf(place), box.y, 1, box.height + 3]);
  }
  return { pen, box, xOf };
}
