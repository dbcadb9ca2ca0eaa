// A chart against time, with its peak, a readout and zoom.
//
// A line is a list of spans in order of time. A span has the times of its first and last samples,
// `start` and `end`, and their least and greatest values, `low` and `high`. The order of the samples
// within it is unknown, so it is drawn as a band, and never as a path from one value to the other.

const POINTER_REACH = 10; // pixels

const extremeOf = ({ low, high }) => (-low > high ? low : high);

// Joins the spans in view that fall within `pixel` seconds into marks, which are spans too. A
// mark's `top` is the index of its span that lies furthest from zero. Also returns the spans
// just out of view.
function marksOf(spans, view, pixel) {
  const marks = [];
  const slack = 1e-7 * view.end; // The trace's times have single precision.
  let [before, after] = [[], []];
  for (let index = 0; index < spans.length && !after.length; index++) {
    const span = spans[index];
    const mark = marks.at(-1);
    if (span.end < view.start - slack) {
      before = [span];
    } else if (span.start > view.end + slack) {
      after = [span];
    } else if (mark && span.end - mark.start < pixel) {
      mark.top = Math.abs(extremeOf(span)) > Math.abs(extremeOf(mark)) ? index : mark.top;
      Object.assign(mark, { end: span.end, low: Math.min(mark.low, span.low), high: Math.max(mark.high, span.high) });
    } else {
      marks.push({ ...span, top: index });
    }
  }
  return { before, marks, after };
}

class Chart {
  // Each of `lines` has a `name` and `spans`, at the same times as the others'. Times are told to
  // within `grain` seconds. `remark` may add to what is said of the peak value. The axis ends at `extent`.
  constructor(canvas, { lines, unit, grain, remark = () => "", extent = facts.duration }) {
    Object.assign(this, { canvas, lines, unit, grain, remark, extent: Math.max(extent, grain) });
    this.cursor = null; // the index of a span, and a time within it
    this.home = this.view = { start: 0, end: this.extent };
    const add = (className) => Object.assign(append(canvas.parentElement, "p"), { className });
    if (lines.length > 1) {
      const key = add("key");
      lines.forEach(({ name }, number) => addSwatch(key, name, `var(--ink-${number})`));
    }
    this.peak = add("note");
    this.readout = add(lines.length > 1 ? "readout long" : "readout");
    this.readout.setAttribute("aria-live", "polite");
    this.listen();
  }

  listen() {
    const { canvas } = this;
    addZoom(canvas, { step: 2, zoomBy: (factor) => this.zoomBy(factor), reset: () => this.look(this.home) });
    onPoint(canvas, (across) => this.pointAt(across));
    onKeyboardFocus(canvas, () => this.stepBy(0));
    onKeys(canvas, {
      ArrowLeft: (stride) => this.stepBy(-stride),
      ArrowRight: (stride) => this.stepBy(stride),
      Home: () => this.goTo(this.view.start),
      End: () => this.goTo(this.view.end),
    });
    onRestyle(() => this.look(this.view));
  }

  // Shows a stretch of time, moved or cut to lie within the render.
  look(view) {
    const length = Math.min(this.extent, Math.max(view.end - view.start, 20 * this.grain));
    const start = clamp(view.start, 0, this.extent - length);
    this.view = { start, end: start + length };
    this.shown = this.lines.map(({ spans }) => marksOf(spans, this.view, length / boxOf(this.canvas).width));
    const { marks } = this.shown[0];
    this.top = marks.reduce((best, mark) => (Math.abs(extremeOf(mark)) > Math.abs(extremeOf(best)) ? mark : best), marks[0]);
    if (this.cursor && !(this.cursor.time >= start && this.cursor.time <= this.view.end)) {
      this.cursor = null;
    }
    this.describePeak();
    this.draw();
  }

  // About the cursor, or else about the peak.
  zoomBy(factor) {
    const { start, end } = this.view;
    const fixed = clamp(this.cursor?.time ?? this.lines[0].spans[this.top?.top]?.start ?? start, start, end);
    const scale = Math.max(1 / factor, (20 * this.grain) / (end - start));
    this.look({ start: fixed - (fixed - start) * scale, end: fixed + (end - fixed) * scale });
  }

  // With a `reach`, in seconds, marks that are all zero give way to others that near.
  nearestMark(time, reach = 0) {
    const { marks } = this.shown[0];
    const distance = (mark) => Math.max(mark.start - time, time - mark.end, 0) + (extremeOf(mark) ? 0 : reach);
    return marks.reduce((best, mark, number) => (distance(mark) < distance(marks[best]) ? number : best), 0);
  }

  // The cursor takes a mark's most extreme span.
  choose(mark, time) {
    if (mark) {
      const { start, end } = this.lines[0].spans[mark.top];
      this.cursor = { index: mark.top, time: clamp(clamp(time, start, end), this.view.start, this.view.end) };
      this.draw();
    }
  }

  goTo(time, reach = 0) {
    this.choose(this.shown[0].marks[this.nearestMark(time, reach)], time);
  }

  // A blow may be narrower than a pixel, so a pointer need only come near it.
  pointAt(across) {
    const length = this.view.end - this.view.start;
    this.goTo(this.view.start + across * length, (POINTER_REACH * length) / boxOf(this.canvas).width);
  }

  // Moves the cursor by so many marks, from the peak at first. At an edge the view moves along.
  stepBy(count) {
    const from = this.cursor?.time ?? this.top?.start ?? 0;
    const wanted = this.nearestMark(from) + count;
    const { before, marks, after } = this.shown[0];
    const [beyond] = wanted < 0 ? before : wanted >= marks.length ? after : [];
    if (beyond) {
      const time = wanted < 0 ? beyond.end : beyond.start;
      const half = (this.view.end - this.view.start) / 2;
      this.look({ start: time - half, end: time + half });
      this.goTo(time);
    } else {
      this.choose(marks[clamp(wanted, 0, marks.length - 1)], from);
    }
  }

  // The whole of a span, or `sometime` within it.
  whenOf({ start, end }, sometime = false) {
    const [first, last] = [start, end].map((time) => timeText(time, this.grain));
    return first === last ? `at ${first}` : sometime ? `between ${first} and ${last}` : `from ${first} to ${last}`;
  }

  valueText(value) {
    return short(value);
  }

  describePeak() {
    const value = this.top ? extremeOf(this.top) : 0;
    const part = this.lines[0].spans.some((span) => Math.abs(extremeOf(span)) > Math.abs(value)) ? " in view" : "";
    const name = this.lines.length > 1 ? ` ${this.lines[0].name}` : "";
    const span = this.lines[0].spans[this.top?.top];
    const when = value ? ` ${this.whenOf(span, span.low !== span.high)}${this.remark(value)}` : "";
    this.peak.textContent = `Peak${name}${part} ${this.valueText(value)}${this.unit}${when}.`;
  }

  describeCursor() {
    if (!this.cursor) {
      this.readout.textContent = "Point at it or use the arrow keys to read it.";
      return;
    }
    const values = this.lines.map(({ name, spans }) => {
      const { low, high } = spans[this.cursor.index];
      return `${name} ${[...new Set([this.valueText(low), this.valueText(high)])].join(" to ")}${this.unit}`;
    });
    this.readout.textContent = `${capital(this.whenOf(this.lines[0].spans[this.cursor.index]))}: ${values.join(", ")}`;
  }

  // Returns what drawAxes does, and a function that places a value.
  drawFrame() {
    const all = this.shown.flatMap(({ marks }) => marks);
    const low = all.reduce((least, mark) => Math.min(least, mark.low), 0);
    const high = all.reduce((most, mark) => Math.max(most, mark.high), 0) || (low ? 0 : 1);
    const share = (value) => (value - low) / (high - low);
    const ticks = roundTicks(low, high, 7).values.map((value) => [short(value), share(value)]);
    const frame = drawAxes(this.canvas, this.view, ticks);
    return { ...frame, yOf: (value) => frame.box.y + frame.box.height * (1 - share(value)) };
  }

  drawLine({ pen, xOf, yOf }, marks) {
    const edge = (side) => marks.flatMap((mark) => [[mark.start, mark[side]], [mark.end, mark[side]]]);
    [...edge("high"), ...edge("low").reverse()].forEach(([time, value]) => pen.lineTo(xOf(time), yOf(value)));
    pen.fill();
    pen.stroke();
  }

  draw() {
    const frame = this.drawFrame();
    const { pen, box, xOf, yOf } = frame;
    pen.save();
    pen.rect(box.x - 1, box.y - 2, box.width + 2, box.height + 4);
    pen.clip();
    pen.lineWidth = 1.5;
    pen.lineJoin = "round";
    // The first line is drawn last, so that none hides it.
    [...this.shown.entries()].reverse().forEach(([number, { before, marks, after }]) => {
      pen.strokeStyle = pen.fillStyle = colourNamed(`ink-${number}`);
      pen.beginPath();
      this.drawLine(frame, [...before, ...marks, ...after]);
    });
    pen.restore();
    if (this.cursor) {
      pen.fillStyle = colourNamed("text");
      pen.fillRect(xOf(this.cursor.time) - 0.5, box.y, 1, box.height);
      for (const { spans } of this.lines) {
        pen.fillRect(xOf(this.cursor.time) - 2.5, yOf(extremeOf(spans[this.cursor.index])) - 2.5, 5, 5);
      }
    }
    this.describeCursor();
  }
}
