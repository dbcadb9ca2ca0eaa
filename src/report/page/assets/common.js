// The page's data, and what all kinds of page use. Text enters only through textContent.
"use strict";

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const capital = (text) => text[0].toUpperCase() + text.slice(1);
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

// To within `grain` seconds, and in milliseconds if `scale` is under a second.
function timeText(seconds, grain, scale = seconds) {
  const [factor, unit] = scale < 1 ? [1000, "ms"] : [1, "s"];
  const decimals = clamp(Math.ceil(-Math.log10(factor * grain) - 1e-6), 0, 9);
  return `${Number((factor * seconds).toFixed(decimals))} ${unit}`;
}

// Adds to a key one colour, drawn as a "line" or a "dot".
function addSwatch(key, label, colour, form = "line") {
  const entry = append(key, "span");
  Object.assign(append(entry, "i"), { className: form }).style.background = colour;
  entry.append(label);
}

// Adds to a key a scale of [red, green, blue] colours. Returns a function that labels its ends.
function addScale(key, colours) {
  const entry = append(key, "span");
  const [low, bar, high] = ["span", "i", "span"].map((tag) => append(entry, tag));
  bar.className = "scale";
  bar.style.background = `linear-gradient(to right, ${colours.map((colour) => `rgb(${colour})`)})`;
  return (...labels) => ([low.textContent, high.textContent] = labels);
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

// A colour of page.css, for drawing on a canvas.
function colourNamed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue("--" + name);
}

// Calls `draw` when the page's size or colours change.
function onRestyle(draw) {
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: light)").addEventListener("change", draw);
}

function showHeader(name, description) {
  document.title = byId("name").textContent = name;
  byId("description").textContent = description;
  facts.warnings.forEach((warning) => append(byId("warnings"), "li", warning));
}
