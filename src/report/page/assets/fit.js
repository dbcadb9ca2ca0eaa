// The page of a fit.

const STAGES = { before: "Before", physics: "Physics", after: "Written" };
const MOST_LISTED = 3; // A list with more numbers that changed is folded.
const COUNTED_DB = -40; // What is fainter does not count in the errors.

const byBands = facts.method === "bands";
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const fixed = (value, decimals) => (Number.isFinite(value) ? (Number(value.toFixed(decimals)) + 0).toFixed(decimals) : "–");
const signed = (value, decimals) => (Number(fixed(value, decimals)) > 0 ? "+" : "") + fixed(value, decimals);

function appendHeading(row, text, details) {
  return Object.assign(append(row, "th", text), details);
}

// A row for each measure, with bars in proportion to its largest error.
function showErrors() {
  const measures = [
    ["Pitch, cents", 1, ({ cents }) => cents],
    ["Worst pitch, cents", 1, ({ worst_cents }) => worst_cents],
    ["Level, dB", 1, ({ db }) => db],
    ["T60, %", 0, ({ t60_ratio }) => t60_ratio && 100 * (t60_ratio - 1)],
  ];
  for (const [name, decimals, errorOf] of measures) {
    const errors = Object.keys(STAGES).map((stage) => errorOf(facts.errors[stage]));
    if (errors.some(Number.isFinite)) {
      const row = append(byId("errors"), "tr");
      appendHeading(row, name, { scope: "row" });
      for (const error of errors) {
        append(row, "td", fixed(error, decimals)).style.setProperty("--share", `${100 * (error / Math.max(...errors) || 0)}%`);
      }
    }
  }
  byId("errors-note").textContent =
    `Root mean square errors of the ${byBands ? "octave bands" : "paired partials"} within ${-COUNTED_DB} dB of the strongest. ` +
    "“Before” is the starting preset, and “Physics” has its physical parameters fitted. " +
    (facts.trims ? `“Written” adds ${counted(facts.trims, "trim")}.` : "“Written” has no trims, so all of it is physics.");
}

// The table's groups of columns. Each column has a heading, and a function from a row to its text.
function measurementColumns() {
  const errors = (text) => Object.entries(STAGES).map(([stage, name]) => [name, (row) => text(row[stage], row.recorded)]);
  const recorded = [
    ["Hz", (row) => (byBands ? fixed(row.hz, 0) : fixed(row.recorded.hz, 2))],
    ["dB", (row) => fixed(row.recorded.db, 1)],
    ["T60, s", (row) => short(row.recorded.t60)],
  ];
  const modeOf = ({ paired, part, mode }) => (mode !== null ? `${part ?? ""} ${mode}`.trim() : paired ? "air" : "none");
  return [
    ["Recorded", recorded],
    !byBands && ["Error in pitch, cents", errors(({ cents }) => signed(cents, 1))],
    ["Error in level, dB", errors(({ db }, wanted) => signed((db ?? NaN) - (wanted.db ?? NaN), 1))],
    ["Error in T60, %", errors(({ t60 }, wanted) => signed(100 * ((t60 ?? NaN) / (wanted.t60 ?? NaN) - 1), 0))],
    !byBands && ["Paired", [["Mode", modeOf]]],
  ].filter(Boolean);
}

function showMeasurements() {
  const groups = measurementColumns();
  const table = byId("measurements");
  const [titles, headings] = [0, 1].map(() => append(table.tHead, "tr"));
  const addCells = (row, add) =>
    groups.forEach(([, columns]) => columns.forEach((column, number) => add(row, column).classList.toggle("first", number === 0)));
  groups.forEach(([title, columns]) => appendHeading(titles, title, { colSpan: columns.length, className: "first" }));
  addCells(headings, (row, [name]) => appendHeading(row, name, { scope: "col" }));
  for (const item of byBands ? facts.bands : facts.partials) {
    const row = append(table.tBodies[0], "tr");
    row.classList.toggle("counted", (byBands || item.paired) && (item.recorded.db ?? -Infinity) > COUNTED_DB);
    addCells(row, (parent, [, textOf]) => append(parent, "td", textOf(item)));
  }
  byId("measurements-title").textContent = byBands ? "Octave bands" : "Partials";
}

// A place's second number is marked as an angle on every body, so degrees are left out.
function changeText({ from, to, unit }) {
  return `${from === null ? "set" : `from ${short(from, 4)}`} to ${short(to, 4)} ${unit === "deg" ? "" : unit}`.trim();
}

// A length's change is taken beside that of the size.
const ownChange = ({ from, to, unit }) => Math.abs(to / from / (unit === "m" ? facts.size : 1) - 1);

function foldedText(path, changes) {
  const most = Math.max(0, ...changes.map(ownChange).filter(Number.isFinite));
  const beside = facts.size !== 1 && changes.some(({ unit }) => unit === "m") ? " beside the size" : "";
  const numbers = counted(changes.length, "number");
  return /\.damping\b/.test(path) ? `a new curve, in ${numbers}` : `${numbers}, by up to ${short(100 * most, 2)}%${beside}`;
}

// Adds a line to a list, and any `folded` changes under it.
function addChange(list, term, text, folded = []) {
  const item = append(list, "li");
  const line = folded.length ? append(append(item, "details"), "summary") : item;
  append(line, "b", term);
  line.append(` ${text}`);
  if (folded.length) {
    const inner = append(line.parentElement, "ul");
    folded.forEach((change) => addChange(inner, change.path, changeText(change)));
  }
}

function showChanges() {
  const list = byId("changes");
  const scaled = facts.changes.filter((change) => facts.size !== 1 && change.unit === "m" && ownChange(change) < 1e-4);
  const lists = new Map();
  for (const change of facts.changes.filter((other) => !scaled.includes(other))) {
    const path = change.path.replace(/(\.\d+)+$/, "");
    lists.set(path, [...(lists.get(path) ?? []), change]);
  }
  if (facts.start_note !== null) {
    addChange(list, "The note", `to ${short(facts.start_note, 6)} Hz, from which the rest is counted`);
  }
  if (facts.size !== 1) {
    addChange(list, "The size,", `and so every length, by a factor of ${fixed(facts.size, 4)}`, scaled);
  }
  for (const [path, changes] of lists) {
    if (changes.length > MOST_LISTED) {
      addChange(list, path, foldedText(path, changes), changes);
    } else {
      changes.forEach((change) => addChange(list, change.path, changeText(change)));
    }
  }
  if (!list.children.length) {
    append(list, "li", "No physical parameter was changed.");
  }
}

function showOutcome() {
  showHeader(
    `${facts.start}, fitted to ${facts.recording}`,
    `The stroke is at ${fixed(facts.onset, 3)} s, and ${short(facts.analyzed)} s of it were used. ` +
      (byBands
        ? "Its modes are too dense to pair, so its octave bands were fitted."
        : `${fixed(100 * facts.paired_share, 0)}% of the power of its partials is paired with modes.`),
  );
  if (facts.suggestion !== null) {
    append(byId("warnings"), "li", `Suggested preset to start from: ${facts.suggestion}`);
  }
}

showOutcome();
showErrors();
showChanges();
showMeasurements();
const sounds = showComparison(["recorded", "fitted"]);
const spectra = new Spectra(byId("spectra"), sounds);
