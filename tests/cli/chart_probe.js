// Appended to a render's page, after its trace as the text of #csv. It reads the charts as a user
// would, from the points drawn and the labels of the axes, and leaves what it saw as the body's text.
addEventListener("load", () => {
  const [names, ...rows] = byId("csv").textContent.trim().split("\n").map((line) => line.split(","));
  const column = (name, factor = 1) => rows.map((row) => factor * row[names.indexOf(name)]);
  const times = column("time");

  let calls = [];
  for (const method of ["lineTo", "fillText"]) {
    const original = CanvasRenderingContext2D.prototype[method];
    CanvasRenderingContext2D.prototype[method] = function (...values) {
      calls.push({ id: this.canvas.id, method, values, align: this.textAlign, ink: this.strokeStyle });
      original.apply(this, values);
    };
  }

  // The first line of a chart, as the [time, value] points of its upper and lower edges.
  const read = (id, action = () => charts[id].draw()) => {
    calls = [];
    action();
    const own = calls.filter((call) => call.id === id);
    const axis = (align, coordinate) => {
      const labels = own.filter((call) => call.method === "fillText" && call.align === align);
      const valueOf = ({ values: [text] }) => parseFloat(text) * (text.endsWith("ms") ? 1e-3 : 1);
      const [first, last] = [labels[0], labels.at(-1)];
      const slope = (valueOf(last) - valueOf(first)) / (last.values[coordinate] - first.values[coordinate]);
      return { pixel: Math.abs(slope), at: (place) => valueOf(first) + slope * (place - first.values[coordinate]) };
    };
    const [x, y] = [axis("center", 1), axis("right", 2)];
    const points = own
      .filter((call) => call.method === "lineTo" && call.ink === colourNamed("ink-0"))
      .map(({ values }) => [x.at(values[0]), y.at(values[1])]);
    return { points, upper: points.slice(0, points.length / 2), pixel: x.pixel, margin: 0.01 * y.pixel };
  };
  const rowsWithin = (values, start, end) => values.slice(Math.max(0, Math.ceil(1000 * start)), Math.floor(1000 * end) + 1);
  const valuesWithin = (points, start, end) => points.filter(([t]) => t >= start && t <= end).map(([, value]) => value);
  const everyFewRows = (values) => [...values.keys()].filter((row) => row % 7 === 0 || values[row] > values[row - 1]);

  // Counts points that are no row's, rises that the rows do not have, and rows outside what is drawn.
  const faultsOfTrace = ({ points, upper, pixel, margin }, values) => {
    const near = pixel + 0.0011;
    const invented = points.filter(([t, v]) => !rowsWithin(values, t - near, t + near).some((row) => Math.abs(row - v) <= margin));
    const rises = upper.slice(1).filter(([t, v], i) => {
      const around = rowsWithin(values, upper[i][0] - near, t + near);
      return v > upper[i][1] + margin && !around.some((row, k) => row > around[k - 1]);
    });
    const lost = everyFewRows(values).filter((row) => {
      if (times[row] < upper[0][0] || times[row] > upper.at(-1)[0]) {
        return false;
      }
      const drawn = valuesWithin(points, times[row] - near, times[row] + near);
      return !(Math.min(...drawn) - margin <= values[row] && values[row] <= Math.max(...drawn) + margin);
    });
    return invented.length + rises.length + lost.length;
  };

  // A row holds the largest force of the millisecond before it.
  const forces = column("contact_force");
  const faultsOfForce = ({ upper, pixel, margin }) => {
    const invented = upper.filter(([t, v]) => v > Math.max(...rowsWithin(forces, t - pixel, t + pixel + 0.001)) + margin);
    const lost = forces.filter(
      (force, row) => force > 0 && !valuesWithin(upper, times[row] - 0.001 - pixel, times[row] + pixel).some((v) => v >= force - margin),
    );
    return invented.length + lost.length;
  };

  const press = (id, key) => byId(id).dispatchEvent(new KeyboardEvent("keydown", { key }));
  const textOf = (id, part) => byId(id).parentElement.querySelector(part).textContent;
  const choose = (menu, start) => {
    menu.selectedIndex = [...menu.options].findLastIndex((option) => option.text.startsWith(start));
    menu.dispatchEvent(new Event("change"));
  };
  const force = read("force");
  const seen = {
    faults: { force: faultsOfForce(force) },
    blows: force.upper.filter(([, v], i) => v > force.margin && !(force.upper[i - 1]?.[1] > force.margin)).length,
    peaks: {},
  };
  for (const [id, values] of [["energy", column("energy")], ["balance", column("balance")], ["stretch", column("max_stretch", 100)], ["force"]]) {
    seen.peaks[id] = Number(textOf(id, ".note").match(/-?\d[-+.e\d]*/)[0]);
    if (values) {
      seen.faults[id] = faultsOfTrace(read(id), values);
      for (let zoom = 0; zoom < 7; zoom++) {
        press(id, "+");
      }
      seen.faults[id] += faultsOfTrace(read(id), values);
      press(id, "0");
    }
  }
  seen.peak_force = forces.reduce((a, b) => Math.max(a, b));

  // The row that the readout names has the energy that it gives.
  press("energy", "ArrowRight");
  const [, time, unit, energy] = textOf("energy", ".readout").match(/([.\d]+) (m?s).*?: energy (\S+)/);
  seen.readout = { given: Number(energy), traced: column("energy")[Math.round(time * (unit === "s" ? 1000 : 1))] };

  if (facts.strikes.length) {
    const { upper } = read("force", () => choose(byId("force-view"), "Strike"));
    seen.impulse = upper.slice(1).reduce((sum, [t, v], i) => sum + 0.5 * (v + upper[i][1]) * (t - upper[i][0]), 0);
    choose(byId("clip"), "Strike");
    seen.animation = byId("animation-note").textContent;
    seen.mallets = ballsAt(arrayNamed("mallets", Float32Array), Number(byId("frame").value), 1).length;
  }
  document.body.textContent = `SEEN ${JSON.stringify(seen)} END`;
});
