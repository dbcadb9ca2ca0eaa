// Two sounds of one length, to be heard and seen side by side.

const LOUDNESS_SECONDS = 0.2;

// The root mean square of the start of a stroke.
function loudnessOf({ samples, channels, rate }) {
  const start = samples.subarray(0, channels * Math.round(LOUDNESS_SECONDS * rate));
  return Math.sqrt(start.reduce((sum, sample) => sum + sample ** 2, 0) / start.length);
}

// Turns the louder one down. It scales the samples, since a phone may ignore a player's volume.
function matchLoudness(sounds) {
  const least = Math.min(...sounds.map(loudnessOf).filter(Boolean));
  return sounds.map((sound) => {
    const gain = Math.min(1, least / loudnessOf(sound)) || 1;
    return { ...sound, samples: sound.samples.map((sample) => Math.round(gain * sample)) };
  });
}

// One player sounds at a time. One that is chosen or started while the other plays takes over from
// the same moment.
function linkPlayers(players, choices) {
  const chosen = () => choices.findIndex((choice) => choice.checked);
  const sounding = () => players.some((player) => !player.paused);
  // A quick second switch pauses a player before it has started, which rejects its promise.
  const start = (number) => players[number].play().catch(() => {});
  const label = () => (byId("play").textContent = sounding() ? "Pause" : "Play");
  players.forEach((player, number) => {
    const other = players[1 - number];
    const takeOver = () => {
      player.currentTime = other.currentTime;
      other.pause();
    };
    player.addEventListener("play", () => {
      if (!player.paused) {
        choices[number].checked = true;
        other.paused || takeOver();
      }
      label();
    });
    player.addEventListener("pause", label);
    player.addEventListener("ended", () => {
      other.currentTime = 0;
      byId("in-turn").checked && start(1 - number);
    });
    choices[number].addEventListener("change", () => {
      const playing = sounding();
      takeOver();
      playing && start(number);
    });
  });
  byId("play").addEventListener("click", () => (sounding() ? players.forEach((player) => player.pause()) : start(chosen())));
}

// Each name is that of a sound in the facts, and starts the ids of its elements. Returns the sounds.
function showComparison(names) {
  const sounds = matchLoudness(names.map((name) => ({ name, ...soundNamed(name) })));
  const spectrograms = sounds.map(spectrogramLevels);
  const brightest = Math.max(...spectrograms.map((levels) => levels[indexOfMost(levels)]));
  sounds.forEach((sound, number) => showSound(sound, { prefix: `${sound.name}-`, levels: spectrograms[number], brightest }));
  linkPlayers(...["player", "choice"].map((kind) => names.map((name) => byId(`${name}-${kind}`))));
  return sounds;
}
