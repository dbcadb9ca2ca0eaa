// The page of a body's modes.

function showModes() {
  const viewer = new Viewer(byId("body"));
  const rows = [];
  let phase = 0;
  const swing = (seconds) => {
    phase += 4 * seconds;
    viewer.show({ size: 0.12 * viewer.radius * Math.cos(phase), tint: Math.cos(phase) });
  };
  // The chosen row is the table's only stop for Tab, so passing through it changes nothing.
  let chosen = 0;
  const choose = (number) => {
    chosen = number;
    rows.forEach((row, other) => {
      row.setAttribute("aria-selected", other === number);
      row.tabIndex = other === number ? 0 : -1;
    });
    byId("chosen").textContent = `Mode ${number + 1}, ${short(facts.modes[number].hz, 6)} Hz`;
    viewer.scene.shape = number;
    swing(0);
  };
  const goTo = (number) => {
    choose(clamp(number, 0, rows.length - 1));
    rows[chosen].focus({ preventScroll: true });
    byId("pair").scrollIntoView({ block: "nearest" });
    rows[chosen].scrollIntoView({ block: "nearest" });
  };
  facts.modes.forEach((mode, number) => {
    const row = append(byId("modes"), "tr");
    const whole = (value) => (value === null ? "–" : String(Math.round(value) + 0));
    for (const cell of [number + 1, mode.hz.toFixed(mode.hz < 1e4 ? 2 : 1), mode.note, whole(mode.cents), short(mode.t60), whole(mode.excitation_db)]) {
      append(row, "td", cell);
    }
    if (number < viewer.shapeCount) {
      rows.push(row);
      row.addEventListener("click", () => goTo(number));
    }
  });
  onKeys(byId("modes"), {
    ArrowUp: (stride) => goTo(chosen - stride),
    ArrowDown: (stride) => goTo(chosen + stride),
    PageUp: () => goTo(chosen - 10),
    PageDown: () => goTo(chosen + 10),
    Home: () => goTo(0),
    End: () => goTo(rows.length - 1),
  });
  if (rows.length < facts.modes.length) {
    summarise("Shapes", `of the first ${rows.length} modes only`);
  }
  viewer.fillKey(byId("body-key"), { tinted: true, mallet: false })("sunk", "risen");
  playButton(byId("play"), swing);
  if (rows.length) {
    choose(0);
  } else {
    viewer.draw();
  }
}

showModes();
