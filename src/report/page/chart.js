// Axes against time, and charts of the trace.

const MARGIN = { left: 58, right: 22, top: 8, bottom: 22 };
const INKS = ["#5bb5ff", "#ff9d5c", "#7bd88f", "#d59bff", "#f2d35b"];

function roundTicks(low, high, most) {
  const rough = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, i) => (first + i) * step);
}

// `ticks` are the left axis' [label, share of the height]. Returns the pen and the inner box.
function drawAxes(canvas, seconds, ticks) {
  const { pen, width, height } = penFor(canvas);
  const box = {
    x: MARGIN.left,
    y: MARGIN.top,
    width: width - MARGIN.left - MARGIN.right,
    height: height - MARGIN.top - MARGIN.bottom,
  };
  const mark = (label, x, y, line) => {
    pen.fillStyle = "#2e333d";
    pen.fillRect(...line);
    pen.fillStyle = "#a9b1bf";
    pen.fillText(label, x, y);
  };
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (const [label, share] of ticks) {
    const y = box.y + box.height * (1 - share);
    mark(label, box.x - 6, y, [box.x - 3, y, box.width + 3, 1]);
  }
  pen.textAlign = "center";
  for (const time of roundTicks(0, seconds, Math.max(2, box.width / 70))) {
    const x = box.x + (box.width * time) / seconds;
    mark(`${short(time, 4)} s`, x, height - 8, [x, box.y, 1, box.height + 3]);
  }
  return { pen, box };
}

// Each run of rows holds every column's least value, and then every column's greatest.
function traceColumn(trace, name) {
  const count = facts.columns.length;
  const column = facts.columns.indexOf(name);
  return trace.filter((_, index) => index % count === column);
}

function drawChart(canvas, trace, names, seconds) {
  const times = traceColumn(trace, "time");
  const lines = names.map((name) => traceColumn(trace, name));
  const low = Math.min(0, ...lines.map((line) => Math.min(...line)));
  const high = Math.max(0, ...lines.map((line) => Math.max(...line))) || (low ? 0 : 1);
  const share = (value) => (value - low) / (high - low);
  const ticks = roundTicks(low, high, 5).map((value) => [short(value), share(value)]);
  const { pen, box } = drawAxes(canvas, seconds, ticks);
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  pen.textAlign = "right";
  lines.forEach((line, number) => {
    pen.strokeStyle = pen.fillStyle = INKS[number];
    pen.beginPath();
    for (let i = 0; i < line.length && times[i] <= 1.001 * seconds; i++) {
      pen.lineTo(box.x + (box.width * times[i]) / seconds, box.y + box.height * (1 - share(line[i])));
    }
    pen.stroke();
    if (names.length > 1) {
      pen.fillText(names[number], box.x + box.width - 6, box.y + box.height / 3 + 14 * number);
    }
  });
}
