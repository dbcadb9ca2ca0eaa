// The spectra of sounds of one length and rate, overlaid. It is a chart whose places are octaves
// above the spectrogram's lowest frequency, and whose values are decibels above a floor.

const SPECTRUM = { grain: 1 / 600, range: 90, longest: 2 ** 18 }; // octaves, dB and frames

const octavesOf = (hz) => Math.log2(hz / SPECTROGRAM.lowest);
const hzOfOctaves = (octaves) => SPECTROGRAM.lowest * 2 ** octaves;

// Returns [octaves, level] for the loudest bin of each grain. A stroke starts at once, so the
// taper only falls.
function spectrumOf(sound) {
  const frames = clamp(sound.samples.length / sound.channels, 1, SPECTRUM.longest);
  const size = 2 ** Math.max(12, Math.ceil(Math.log2(frames)) + 1);
  const taper = Float64Array.from({ length: size }, (_, i) => (i < frames ? Math.cos((0.5 * Math.PI * i) / frames) ** 2 : 0));
  const power = powerFrom(sound, 0, taper);
  const grains = new Map();
  for (let bin = Math.ceil((SPECTROGRAM.lowest * size) / sound.rate); bin <= size / 2; bin++) {
    const grain = Math.round(octavesOf((bin * sound.rate) / size) / SPECTRUM.grain);
    grains.set(grain, Math.max(grains.get(grain) ?? 1e-9, power[bin]));
  }
  return [...grains].map(([grain, most]) => [grain * SPECTRUM.grain, 10 * Math.log10(most)]);
}

class Spectra extends Chart {
  // Each of `sounds` has a `name`. The highest peak of any is at 0 dB.
  constructor(canvas, sounds) {
    const spectra = sounds.map(spectrumOf);
    const floor = spectra.flat().reduce((most, [, level]) => Math.max(most, level), SPECTRUM.range) - SPECTRUM.range;
    const spanOf = ([place, level]) => ({ start: place, end: place, low: Math.max(0, level - floor), high: Math.max(0, level - floor) });
    const lines = sounds.map(({ name }, number) => ({ name, spans: spectra[number].map(spanOf) }));
    super(canvas, { lines, unit: " dB", grain: SPECTRUM.grain, extent: octavesOf(sounds[0].rate / 2) });
    this.look(this.home);
  }

  whenOf({ start }) {
    return `at ${short(hzOfOctaves(start), 4)} Hz`;
  }

  valueText(value) {
    return value > 0 ? String(Math.round(value - SPECTRUM.range) + 0) : `under -${SPECTRUM.range}`;
  }

  drawFrame() {
    const { range } = SPECTRUM;
    const ticks = roundTicks(-range, 0, 6).values.map((level) => [`${level} dB`, 1 + level / range]);
    const frame = drawAxes(this.canvas, this.view, ticks, ({ start, end }, width) =>
      frequencyTicks(hzOfOctaves(start), hzOfOctaves(end), width / 50).map(([label, hz]) => [label, octavesOf(hz)]));
    return { ...frame, yOf: (value) => frame.box.y + frame.box.height * (1 - value / range) };
  }

  // Only the top of each mark is drawn, and thinly, so that one line does not hide the other.
  drawLine({ pen, xOf, yOf }, marks) {
    pen.lineWidth = 1;
    marks.forEach(({ start, end, high }) => pen.lineTo(xOf((start + end) / 2), yOf(high)));
    pen.stroke();
  }
}
