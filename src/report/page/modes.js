// The page of a body's modes.

function showModes() {
  const viewer = new Viewer(byId("body"));
  const rows = [];
  let phase = 0;
  const swing = (seconds) => {
    phase += 4 * seconds;
    viewer.show({ size: 0.12 * viewer.radius * Math.cos(phase), tint: Math.cos(phase) });
  };
  const choose = (number) => {
    rows.forEach((row, other) => row.setAttribute("aria-selected", other === number));
    byId("chosen").textContent = `Mode ${number + 1}, ${short(facts.modes[number].hz, 6)} Hz`;
    viewer.scene.shape = number;
    swing(0);
  };
  facts.modes.forEach((mode, number) => {
    const row = append(byId("modes"), "tr");
    const whole = (value) => (value === null ? "–" : String(Math.round(value) + 0));
    for (const cell of [number + 1, mode.hz.toFixed(2), mode.note, whole(mode.cents), short(mode.t60), whole(mode.excitation_db)]) {
      append(row, "td", cell);
    }
    if (number < viewer.shapeCount) {
      rows.push(Object.assign(row, { tabIndex: 0 }));
      row.addEventListener("focus", () => choose(number));
      row.addEventListener("click", () => choose(number));
    }
  });
  if (rows.length < facts.modes.length) {
    summarise("Shapes", `of the first ${rows.length} modes only`);
  }
  playButton(byId("play"), swing);
  if (rows.length) {
    choose(0);
  } else {
    viewer.draw();
  }
}

showModes();
