// Appended to the page of a fit. It works the controls, and leaves what it saw as the body's text.
addEventListener("load", () => {
  const rowsOf = (body) => [...body.rows].map((row) => [...row.cells].map((cell) => cell.textContent).join(" "));
  // What the keyboard first finds on a canvas is its peak.
  const read = (id, key) => {
    byId(id).dispatchEvent(new KeyboardEvent("keydown", { key }));
    return byId(id).parentElement.querySelector(".readout").textContent;
  };
  const peakOf = (id) => {
    read(id, "ArrowRight");
    return read(id, "ArrowLeft").match(/([.\d]+) Hz: (-?\d+) dB/).slice(1).map(Number);
  };
  const seen = {
    title: byId("name").textContent,
    warning: byId("warnings").children[0].textContent,
    suggestion: byId("warnings").children[1].textContent,
    injected: document.querySelectorAll("#intruder").length,
    fits: document.documentElement.scrollWidth <= innerWidth,
    seconds: sounds.map(({ seconds }) => seconds),
    spectrograms: ["recorded-spectrogram", "fitted-spectrogram"].map(peakOf),
    spectra: spectra.lines.map(({ spans }) => hzOfOctaves(spans[indexOfMost(spans.map(({ high }) => high))].start)),
    readout: read("spectra", "ArrowRight"),
    errors: rowsOf(byId("errors")),
    rows: rowsOf(byId("measurements").tBodies[0]),
    changes: [...byId("changes").children].map((item) => (item.querySelector("summary") ?? item).textContent),
    folded: document.querySelectorAll("details li").length,
  };
  byId("recorded-player").currentTime = 0.25;
  byId("fitted-choice").click();
  seen.switched_at = byId("fitted-player").currentTime;
  // The body is read as markup, in which these three would be escaped.
  const json = JSON.stringify(seen).replace(/[<>&]/g, (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`);
  document.body.textContent = `SEEN ${json} END`;
});
