// The charts of a render: the trace's columns, and the contact force step by step.

// Returns a function that gives the spans of a column, times a factor.
function readTrace() {
  const lows = arrayNamed("trace-low", Float32Array);
  const written = arrayNamed("trace-high", Float32Array);
  const highs = written.length ? written : lows;
  const width = facts.columns.length;
  const time = facts.columns.indexOf("time");
  return (name, factor = 1) => {
    const column = facts.columns.indexOf(name);
    return Array.from({ length: lows.length / width }, (_, run) => ({
      start: lows[run * width + time],
      end: highs[run * width + time],
      low: factor * lows[run * width + column],
      high: factor * highs[run * width + column],
    }));
  };
}

// The solver runs a few steps past the end, which are left out.
function readForce() {
  const times = arrayNamed("force-times", Float64Array);
  const forces = arrayNamed("forces", Float32Array);
  return Array.from({ length: times.length / 2 }, (_, i) => ({
    start: times[2 * i],
    end: Math.min(times[2 * i + 1], facts.duration),
    low: forces[2 * i],
    high: forces[2 * i + 1],
  })).filter(({ start }) => start <= facts.duration);
}

function strikeText({ contact_time, peak_force }) {
  return `contact for ${short(1000 * contact_time)} ms, peak force ${short(peak_force)} N`;
}

// The stretches of time that the force's chart offers, the first of them to begin with.
function forceViews(spans) {
  const around = (start, end) => ({ start: Math.max(0, start - 0.05 * (end - start)), end: end + 0.25 * (end - start) });
  const touches = spans.filter(({ high }) => high > 0);
  const strikes = facts.strikes.filter((strike) => strike.contact_time !== null);
  return [
    ...(touches.length ? [{ label: "All contact", ...around(touches[0].start, touches.at(-1).end) }] : []),
    ...strikes.map((strike) => ({
      label: `Strike ${strike.number} at ${timeText(strike.time, 1e-3)}`,
      note: `Strike ${strike.number}: ${strikeText(strike)}.`,
      ...around(strike.time, strike.time + strike.contact_time),
    })),
    { label: "Whole render", start: 0, end: facts.duration },
  ];
}

function showForce() {
  const spans = readForce();
  const chart = new Chart(byId("force"), { lines: [{ name: "force", spans }], unit: " N", grain: 1e-6 });
  const note = Object.assign(append(byId("force").parentElement, "p"), { className: "note" });
  const views = forceViews(spans);
  const menu = byId("force-view");
  const choose = () => {
    const { start, end, note: text } = views[menu.selectedIndex];
    note.textContent = text ?? "";
    chart.home = { start, end: Math.min(end, facts.duration) };
    chart.look(chart.home);
  };
  views.forEach(({ label }) => append(menu, "option", label));
  menu.hidden = views.length === 1;
  menu.addEventListener("change", choose);
  choose();
  return chart;
}

// Returns the charts, by the ids of their canvases.
function showCharts() {
  const column = readTrace();
  const line = (name) => ({ name, spans: column(name) });
  const chart = (id, details) => {
    const made = new Chart(byId(id), { grain: 1e-3, ...details });
    made.look(made.home);
    return made;
  };
  const terms = ["dissipated", "work", "radiated", "dropped", "constrained"].map(line).filter(({ spans }) => spans.some(extremeOf));
  const share = (value) => (facts.peak_energy > 0 ? `, ${short(Math.abs(value) / facts.peak_energy, 2)} of the peak energy` : "");
  return {
    energy: chart("energy", { lines: [line("energy"), ...terms], unit: " J" }),
    balance: chart("balance", { lines: [line("balance")], unit: " J", remark: share }),
    stretch: chart("stretch", { lines: [{ name: "stretch", spans: column("max_stretch", 100) }], unit: "%" }),
    force: showForce(),
  };
}
