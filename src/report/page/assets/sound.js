// The player, and the spectrogram that follows it.

function wavOf({ samples, channels, rate }) {
  const view = new DataView(new ArrayBuffer(44 + samples.byteLength));
  const tags = { 0: "RIFF", 8: "WAVEfmt ", 36: "data" };
  const words = {
    4: view.byteLength - 8,
    16: 16,
    20: 1 | (channels << 16),
    24: rate,
    28: 2 * channels * rate,
    32: (2 * channels) | (16 << 16),
    40: samples.byteLength,
  };
  for (const [at, tag] of Object.entries(tags)) {
    [...tag].forEach((letter, i) => view.setUint8(Number(at) + i, letter.charCodeAt(0)));
  }
  Object.entries(words).forEach(([at, word]) => view.setUint32(Number(at), word, true));
  samples.forEach((sample, i) => view.setInt16(44 + 2 * i, sample, true));
  return new Blob([view], { type: "audio/wav" });
}

// Lets a cell of the spectrogram be chosen. Returns the cursor, whose `cell` is null until then.
function spectrogramCursor(canvas, first, changed) {
  const { columns, rows } = SPECTROGRAM;
  const cursor = { cell: null };
  const moveTo = (column, row) => {
    cursor.cell = { column: clamp(Math.floor(column), 0, columns - 1), row: clamp(Math.floor(row), 0, rows - 1) };
    changed(cursor.cell);
  };
  const moveBy = (right, down) => (stride) => {
    const { column, row } = cursor.cell ?? first;
    moveTo(column + right * stride, row + down * stride);
  };
  onPoint(canvas, (across, down) => moveTo(across * columns, down * rows));
  onKeyboardFocus(canvas, () => moveBy(0, 0)(0));
  onKeys(canvas, { ArrowLeft: moveBy(-1, 0), ArrowRight: moveBy(1, 0), ArrowUp: moveBy(0, -1), ArrowDown: moveBy(0, 1) });
  return cursor;
}

function soundNamed(name) {
  const sound = { ...facts[name], samples: arrayNamed(name, Int16Array) };
  return { ...sound, seconds: Math.max(1, sound.samples.length / sound.channels) / sound.rate };
}

const indexOfMost = (values) => values.reduce((best, value, index) => (value > values[best] ? index : best), 0);

// Fills the elements whose ids start with `prefix`. `levels` are the sound's spectrogram, and
// `brightest` is the level at the top of the scale of colours.
function showSound(sound, { prefix = "", levels = spectrogramLevels(sound), brightest } = {}) {
  const { columns, rows, range } = SPECTROGRAM;
  const player = byId(prefix + "player");
  const canvas = byId(prefix + "spectrogram");
  const top = indexOfMost(levels);
  const loudest = { column: top % columns, row: Math.floor(top / columns) };
  const floor = Math.max(0, (brightest ?? levels[top]) - range);
  const image = spectrogramImage(levels, floor);
  const timeOf = ({ column }) => ((column + 0.5) / columns) * sound.seconds;
  const hzOf = ({ row }) => short(hzAt(1 - (row + 0.5) / rows, sound));
  const whenOf = (cell) => timeText(timeOf(cell), sound.seconds / columns);

  const cursor = spectrogramCursor(canvas, loudest, (cell) => {
    const level = levels[cell.row * columns + cell.column] - floor - range;
    const text = level < -range ? `under -${range}` : Math.round(level);
    byId(prefix + "spectrogram-readout").textContent = `At ${whenOf(cell)} and ${hzOf(cell)} Hz: ${text} dB`;
    draw();
  });
  const draw = () => drawSpectrogram(canvas, sound, image, player.currentTime, cursor.cell);
  const follow = () => {
    draw();
    if (!player.paused) {
      requestAnimationFrame(follow);
    }
  };
  const seek = () => (player.currentTime = timeOf(cursor.cell ?? loudest));
  player.src = URL.createObjectURL(wavOf(sound));
  player.addEventListener("play", follow);
  player.addEventListener("seeked", draw);
  canvas.addEventListener("click", seek);
  onKeys(canvas, { Enter: seek });
  onRestyle(draw);
  draw();
  addScale(byId(prefix + "spectrogram-key"), HEAT)(`-${range} dB`, "0 dB");
  byId(prefix + "sound-note").textContent =
    (levels[top] > 0 ? `Peak near ${short(loudestHz(sound, loudest.column))} Hz at ${whenOf(loudest)}.` : "It is silent.") +
    " Click or press Enter to seek." +
    (sound.channels < facts.channels ? ` These are the first two of ${facts.channels} channels.` : "");
}
