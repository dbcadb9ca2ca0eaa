// The page of a render.

function showSummary() {
  const strike = facts.strikes.find(({ number }) => number === 1);
  const channels = `${facts.channels} channel${facts.channels === 1 ? "" : "s"}`;
  summarise("Sound", `${short(facts.duration, 4)} s, ${channels} at ${facts.sample_rate} Hz, gain ${short(facts.gain_db)} dB`);
  summarise("Engine", facts.engines.map(({ name, time }) => (time ? `${name} from ${short(time)} s` : name)).join(", "));
  summarise("Step", `${short(1e6 * facts.dt, 4)} µs`);
  if (strike && strike.contact_time !== null) {
    summarise(facts.strike_count > 1 ? `Strike 1 of ${facts.strike_count}` : "Strike", strikeText(strike));
  }
  summarise("Energy", `peak ${short(facts.peak_energy)} J, balanced to ${short(facts.balance_error, 2)} of that`);
  summarise("Stretch", `at most ${short(100 * facts.max_stretch, 2)}%`);
}

function showRenderedSound() {
  const sound = soundNamed("sound");
  showSound(sound);
  if (sound.seconds < facts.duration - 0.01) {
    byId("sound-note").append(` This is the first ${short(sound.seconds)} s.`);
  }
}

showSummary();
showRenderedSound();
const charts = showCharts();
showAnimation();
