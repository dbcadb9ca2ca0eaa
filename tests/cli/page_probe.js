// Appended to a page under test. It works the controls, and leaves what it saw as the body's text.
addEventListener("load", async () => {
  const picture = () => byId("body").toDataURL();
  const changes = (action) => {
    const before = picture();
    action();
    return picture() !== before;
  };
  const colours = (canvas) =>
    new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size;
  const seen = {
    title: [...byId("name").textContent].map((letter) => letter.codePointAt(0)).join(),
    injected: document.querySelectorAll("#intruder").length,
    blank: [...document.querySelectorAll("canvas")].filter((canvas) => colours(canvas) < 10).length,
    turns: changes(() => byId("body").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }))),
  };
  if (byId("player")) {
    seen.moves = changes(() => {
      byId("frame").value = Number(byId("frame").value) + 9;
      byId("frame").dispatchEvent(new Event("input"));
    });
    const sound = { ...facts.sound, samples: arrayNamed("sound", Int16Array) };
    const levels = spectrogramLevels(sound);
    const row = Math.floor(levels.indexOf(levels.reduce((a, b) => Math.max(a, b))) / SPECTROGRAM.columns);
    seen.loudest_hz = SPECTROGRAM.lowest * (sound.rate / 2 / SPECTROGRAM.lowest) ** (1 - (row + 0.5) / SPECTROGRAM.rows);
    seen.props = [...new Set(facts.props.map((prop) => prop.kind))].sort().join();
    seen.player = byId("player").src.startsWith("blob:");
  } else {
    seen.moves = changes(() => byId("modes").rows[2].click());
    seen.rows = byId("modes").rows.length;
  }
  document.body.textContent = `SEEN ${JSON.stringify(seen)} END`;
});
