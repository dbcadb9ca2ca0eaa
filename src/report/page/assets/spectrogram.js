// A spectrogram on a logarithmic scale of frequency.

const SPECTROGRAM = { columns: 600, rows: 360, lowest: 30, range: 90 };
const HEAT = [[12, 10, 28], [66, 22, 110], [160, 44, 106], [238, 106, 44], [250, 200, 70], [255, 255, 225]];

// In place, for a length that is a power of two.
function fourier(real, imaginary) {
  const size = real.length;
  for (let i = 1, j = 0; i < size; i++) {
    let bit = size >> 1;
    for (; j & bit; bit >>= 1) {
      j ^= bit;
    }
    j |= bit;
    if (i < j) {
      [real[i], real[j], imaginary[i], imaginary[j]] = [real[j], real[i], imaginary[j], imaginary[i]];
    }
  }
  for (let half = 1; half < size; half *= 2) {
    for (let k = 0; k < half; k++) {
      const cosine = Math.cos((Math.PI * k) / half);
      const sine = -Math.sin((Math.PI * k) / half);
      for (let a = k, b = k + half; a < size; a += 2 * half, b += 2 * half) {
        const x = real[b] * cosine - imaginary[b] * sine;
        const y = real[b] * sine + imaginary[b] * cosine;
        real[b] = real[a] - x;
        imaginary[b] = imaginary[a] - y;
        real[a] += x;
        imaginary[a] += y;
      }
    }
  }
}

// A longer sound has a longer window, and so finer frequencies.
function taperFor(sound) {
  const frames = sound.samples.length / sound.channels;
  const size = 2 ** clamp(Math.round(Math.log2(12 * Math.sqrt(frames))), 8, 13);
  return Float64Array.from({ length: size }, (_, i) => Math.sin((Math.PI * i) / size) ** 4);
}

// The power of both channels together, which one complex transform gives, from frame `first` on.
function powerFrom(sound, first, taper) {
  const size = taper.length;
  const parts = [new Float64Array(size), new Float64Array(size)];
  for (let i = 0; i < size; i++) {
    for (let channel = 0; channel < sound.channels; channel++) {
      parts[channel][i] = taper[i] * (sound.samples[(first + i) * sound.channels + channel] ?? 0);
    }
  }
  fourier(...parts);
  const at = (bin) => parts[0][bin] ** 2 + parts[1][bin] ** 2;
  return Float64Array.from({ length: size / 2 + 2 }, (_, bin) => at(bin) + at((size - bin) % size));
}

function powerIn(sound, column, taper) {
  const middle = Math.round(((column + 0.5) * sound.samples.length) / sound.channels / SPECTROGRAM.columns);
  return powerFrom(sound, middle - taper.length / 2, taper);
}

function heightOf(hz, sound) {
  return Math.log(hz / SPECTROGRAM.lowest) / Math.log(sound.rate / 2 / SPECTROGRAM.lowest);
}

function hzAt(height, sound) {
  return SPECTROGRAM.lowest * (sound.rate / 2 / SPECTROGRAM.lowest) ** height;
}

// A row takes its loudest bin, so that no partial is lost between rows.
function spectrogramLevels(sound) {
  const { columns, rows } = SPECTROGRAM;
  const taper = taperFor(sound);
  const size = taper.length;
  const binAt = (row) => (hzAt(row / rows, sound) * size) / sound.rate;
  const levels = new Float32Array(columns * rows);
  for (let column = 0; column < columns; column++) {
    const power = powerIn(sound, column, taper);
    for (let row = 0; row < rows; row++) {
      const start = binAt(row);
      const below = Math.floor(start);
      let most = power[below] ** (1 + below - start) * power[below + 1] ** (start - below);
      for (let bin = below + 1; bin < binAt(row + 1); bin++) {
        most = Math.max(most, power[bin]);
      }
      levels[(rows - 1 - row) * columns + column] = 10 * Math.log10(most + 1e-9);
    }
  }
  return levels;
}

// The frequency of a column's loudest partial, from a parabola through the levels of three bins.
function loudestHz(sound, column) {
  const taper = taperFor(sound);
  const levels = powerIn(sound, column, taper).map((power) => Math.log(power + 1e-9));
  const first = Math.ceil((SPECTROGRAM.lowest * taper.length) / sound.rate);
  const bin = levels.indexOf(Math.max(...levels.subarray(first, -1)), first);
  const [below, top, above] = levels.subarray(bin - 1);
  const shift = clamp((0.5 * (above - below)) / (2 * top - below - above) || 0, -0.5, 0.5);
  return ((bin + shift) * sound.rate) / taper.length;
}

// `floor` is the level of the darkest colour.
function spectrogramImage(levels, floor) {
  const { columns, rows, range } = SPECTROGRAM;
  const pixels = new ImageData(columns, rows);
  pixels.data.fill(255);
  levels.forEach((level, index) => {
    const place = (Math.max(0, level - floor) / range) * (HEAT.length - 1);
    const stop = Math.min(Math.floor(place), HEAT.length - 2);
    for (let c = 0; c < 3; c++) {
      pixels.data[4 * index + c] = HEAT[stop][c] + (place - stop) * (HEAT[stop + 1][c] - HEAT[stop][c]);
    }
  });
  const image = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  image.getContext("2d").putImageData(pixels, 0, 0);
  return image;
}

function drawSpectrogram(canvas, sound, image, now, cell) {
  const ticks = frequencyTicks(SPECTROGRAM.lowest, sound.rate / 2, 10).map(([label, hz]) => [label, heightOf(hz, sound)]);
  const { pen, box, xOf } = drawAxes(canvas, { start: 0, end: sound.seconds }, ticks);
  pen.drawImage(image, box.x, box.y, box.width, box.height);
  pen.fillStyle = "#fff";
  pen.fillRect(xOf(now), box.y, now > 0 ? 1 : 0, box.height);
  if (cell) {
    const x = box.x + (box.width * (cell.column + 0.5)) / SPECTROGRAM.columns;
    const y = box.y + (box.height * (cell.row + 0.5)) / SPECTROGRAM.rows;
    pen.fillStyle = "#5bd8ff";
    pen.fillRect(x - 8, y - 0.75, 16, 1.5);
    pen.fillRect(x - 0.75, y - 8, 1.5, 16);
  }
}
