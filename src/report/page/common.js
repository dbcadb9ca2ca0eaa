// The page's data, and what both kinds of page show. Text enters only through textContent.
"use strict";

const byId = (id) => document.getElementById(id);
const facts = JSON.parse(byId("facts").textContent);

function arrayNamed(name, Type) {
  const text = atob(byId("array-" + name).textContent);
  const bytes = new Uint8Array(text.length);
  const swapped = facts.little_endian !== (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1);
  const flip = swapped ? Type.BYTES_PER_ELEMENT - 1 : 0;
  for (let i = 0; i < text.length; i++) {
    bytes[i ^ flip] = text.charCodeAt(i);
  }
  return new Type(bytes.buffer);
}

function append(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

// Three digits, or a dash for what has no value.
function short(value, digits = 3) {
  if (!Number.isFinite(value)) {
    return "–";
  }
  const rounded = Number(value.toPrecision(digits));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return plain ? String(rounded) : rounded.toExponential();
}

function summarise(term, text) {
  append(byId("summary"), "dt", term);
  append(byId("summary"), "dd", text);
}

// Clears a canvas at the screen's own resolution, to be drawn on in CSS pixels.
function penFor(canvas) {
  const width = canvas.clientWidth;
  const height = canvas.clientHeight;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

// Calls `advance` with the seconds that have passed, for as long as the button is on.
function playButton(button, advance) {
  let request = 0;
  let last = 0;
  const tick = (now) => {
    request = requestAnimationFrame(tick);
    advance(last ? Math.min((now - last) / 1000, 0.1) : 0);
    last = now;
  };
  const play = (on) => {
    cancelAnimationFrame(request);
    request = on ? requestAnimationFrame(tick) : 0;
    last = 0;
    button.textContent = on ? "Pause" : "Play";
  };
  button.addEventListener("click", () => play(!request));
  return play;
}

document.title = byId("name").textContent = facts.name || facts.source;
byId("description").textContent = facts.description;
facts.warnings.forEach((warning) => append(byId("warnings"), "li", warning));
summarise("Body", `${facts.type} of ${facts.beads} beads, ${facts.springs} springs and ${facts.hinges} hinges`);
summarise("Bandwidth", `${short(facts.bandwidth)} Hz, with modes up to ${short(facts.cutoff)} Hz`);
if (facts.parts.length) {
  summarise("Parts", facts.parts.map(({ name, type }) => `${name} (${type})`).join(", "));
}
