// The page of a render.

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

function showSound() {
  const sound = { ...facts.sound, samples: arrayNamed("sound", Int16Array) };
  sound.seconds = Math.max(1, sound.samples.length / sound.channels) / sound.rate;
  const player = byId("player");
  const canvas = byId("spectrogram");
  const image = spectrogramImage(sound);
  const draw = () => drawSpectrogram(canvas, sound, image, player.currentTime);
  const follow = () => {
    draw();
    if (!player.paused) {
      requestAnimationFrame(follow);
    }
  };
  player.src = URL.createObjectURL(wavOf(sound));
  player.addEventListener("play", follow);
  player.addEventListener("seeked", draw);
  canvas.addEventListener("click", (event) => {
    const share = (event.offsetX - MARGIN.left) / (canvas.clientWidth - MARGIN.left - MARGIN.right);
    player.currentTime = Math.max(0, share) * sound.seconds;
  });
  addEventListener("resize", draw);
  draw();
  byId("sound-note").textContent =
    `The colours span ${SPECTROGRAM.range} dB. Click to seek.` +
    (sound.seconds < facts.duration - 0.01 ? ` This is the first ${short(sound.seconds)} s.` : "") +
    (sound.channels < facts.channels ? ` These are the first two of ${facts.channels} channels.` : "");
}

function showTrace() {
  const trace = arrayNamed("trace", Float32Array);
  const isUsed = (name) => traceColumn(trace, name).some((value) => value !== 0);
  const times = traceColumn(trace, "time");
  const lastTouch = traceColumn(trace, "contact_force").reduce((last, force, i) => (force > 0 ? times[i] : last), 0);
  const draw = () => {
    const terms = ["energy", ...["dissipated", "work", "dropped", "constrained"].filter(isUsed)];
    drawChart(byId("energy"), trace, terms, facts.duration);
    drawChart(byId("balance"), trace, ["balance"], facts.duration);
    drawChart(byId("stretch"), trace, ["max_stretch"], facts.duration);
    drawChart(byId("force"), trace, ["contact_force"], Math.min(facts.duration, Math.max(0.02, 1.5 * lastTouch)));
  };
  addEventListener("resize", draw);
  draw();
}

function showFilm() {
  const { times, steps, mallets, floating, limp } = facts.film;
  const viewer = new Viewer(byId("body"));
  const paths = arrayNamed("mallets", Float32Array);
  const largest = 127 * Math.max(0, ...steps);
  const slider = Object.assign(byId("frame"), { max: Math.max(0, times.length - 1) });
  const show = () => {
    const frame = Number(slider.value);
    const magnified = byId("true-size").checked || !largest ? 1 : Math.max(1, (0.1 * viewer.radius) / largest);
    const size = 127 * (steps[frame] ?? 0);
    const balls = mallets.map(({ place, up }, number) => {
      const at = 3 * (frame * mallets.length + number);
      return { up, place: place.map((part, axis) => part + magnified * paths[at + axis]) };
    });
    viewer.show({
      shape: frame,
      time: times[frame],
      size: magnified * size,
      tint: largest && !limp ? Math.sqrt(size / largest) : 0,
      balls: balls.filter(({ place }) => place.every(Number.isFinite)),
    });
    byId("film-note").textContent =
      `${short(1000 * (times[frame] ?? 0), 4)} ms; moved by up to ${short(1000 * size)} mm, drawn ` +
      `${short(magnified, 2)} times as far${floating ? ", without its drift" : ""}. Drag to turn, scroll to zoom.`;
  };
  let due = 0;
  const play = playButton(byId("play"), (seconds) => {
    due += 30 * seconds;
    if (due >= 1 && times.length) {
      slider.value = (Number(slider.value) + Math.floor(due)) % times.length;
      due %= 1;
      show();
    }
  });
  slider.addEventListener("input", () => {
    play(false);
    show();
  });
  byId("true-size").checked = limp;
  byId("true-size").addEventListener("change", show);
  slider.value = Math.max(0, steps.findIndex((step) => 127 * step > 0.6 * largest));
  show();
}

function showSummary() {
  const { strike } = facts;
  const channels = `${facts.channels} channel${facts.channels === 1 ? "" : "s"}`;
  summarise("Sound", `${short(facts.duration, 4)} s, ${channels} at ${facts.sample_rate} Hz, gain ${short(facts.gain_db)} dB`);
  summarise("Engine", facts.engines.map(({ name, time }) => (time ? `${name} from ${short(time)} s` : name)).join(", "));
  summarise("Step", `${short(1e6 * facts.dt, 4)} µs`);
  if (strike && strike.contact_time !== null) {
    summarise(
      strike.of > 1 ? `Strike 1 of ${strike.of}` : "Strike",
      `contact for ${short(1000 * strike.contact_time)} ms, peak force ${short(strike.peak_force)} N`,
    );
  }
  summarise("Energy", `peak ${short(facts.peak_energy)} J, balanced to ${short(facts.balance_error, 2)} of that`);
  summarise("Stretch", `at most ${short(100 * facts.max_stretch, 2)}%`);
}

showSummary();
showSound();
showTrace();
showFilm();
