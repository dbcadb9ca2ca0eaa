// The slow motion of a render, clip by clip.

// Each clip with its `first` and `last` frames, and the `name` of its event if it has one.
function animationClips() {
  const { clips, times } = facts.animation;
  return clips.map(({ event, strike, first }, number) => ({
    first,
    last: (clips[number + 1]?.first ?? times.length) - 1,
    name: event && capital(strike ? `${event} ${strike}` : event),
  }));
}

// Says how much of the render a clip covers, and what the animation leaves out.
function coverageText(clip, clipCount) {
  const { times, left_out } = facts.animation;
  const [start, end] = [times[clip.first], times[clip.last]];
  const grain = clamp((end - start) / 30, 1e-6, 1e-2);
  return (
    `${clip.name ? `${clip.name} is filmed` : "Filmed"} from ${timeText(start, grain, end)} to ${timeText(end, grain)}, ` +
    `of ${short(facts.duration, 4)} s in all.` +
    (clipCount > 1 ? ` The film skips from the end of each of its ${clipCount} clips to the next.` : "") +
    (left_out ? ` ${left_out} more event${left_out > 1 ? "s have" : " has"} no clip, for lack of room.` : "")
  );
}

// The mallets in play at a frame. Each has nine numbers: its aim, the normal there and its travel.
function ballsAt(mallets, frame, magnified) {
  const slots = mallets.length / 9 / facts.animation.times.length;
  return Array.from({ length: slots }, (_, slot) => {
    const at = 9 * (frame * slots + slot);
    const [aim, up, travel] = [0, 3, 6].map((offset) => [...mallets.subarray(at + offset, at + offset + 3)]);
    return { up, place: plus(aim, magnified, travel) };
  }).filter(({ place }) => place.every(Number.isFinite));
}

function showAnimation() {
  const { times, steps, floating, travels } = facts.animation;
  const viewer = new Viewer(byId("body"));
  const mallets = arrayNamed("mallets", Float32Array);
  const labelScale = viewer.fillKey(byId("body-key"), { tinted: !travels, mallet: mallets.some(Number.isFinite) });
  const clips = animationClips();
  if (!clips.length) {
    byId("animation-note").textContent = "The render ends before anything is played.";
    viewer.draw();
    return;
  }
  const largest = 127 * Math.max(...steps);
  const slider = Object.assign(byId("frame"), { max: times.length - 1 });
  const menu = Object.assign(byId("clip"), { hidden: clips.length === 1 });
  const show = () => {
    const frame = Number(slider.value);
    const magnified = byId("true-size").checked || !largest ? 1 : Math.max(1, (0.1 * viewer.radius) / largest);
    const size = 127 * steps[frame];
    const tint = largest && !travels ? Math.sqrt(size / largest) : 0;
    viewer.show({ shape: frame, time: times[frame], size: magnified * size, tint, balls: ballsAt(mallets, frame, magnified) });
    const full = tint ? ` ${short((1000 * size) / (TINT.gain * tint), 2)} mm` : "";
    labelScale(`sunk${full}`, `risen${full}`);
    menu.selectedIndex = clips.findIndex(({ last }) => frame <= last);
    const when = timeText(times[frame], travels ? 1e-3 : 1e-6);
    slider.setAttribute("aria-valuetext", when);
    byId("animation-readout").textContent =
      `At ${when}: moved by up to ${short(1000 * size)} mm, drawn ` +
      `${magnified === 1 ? "at true size" : `${short(magnified, 2)} times as far`}${floating ? ", without its drift" : ""}`;
    byId("animation-note").textContent = coverageText(clips[menu.selectedIndex], clips.length);
  };
  // Opens a clip where its motion has grown large enough to see.
  const open = ({ first, last }) => {
    const own = steps.slice(first, last + 1);
    const most = Math.max(...own);
    slider.value = first + own.findIndex((step) => step >= 0.6 * most);
    show();
  };
  let due = 0;
  const play = playButton(byId("play"), (seconds) => {
    due += 30 * seconds;
    if (due >= 1) {
      slider.value = (Number(slider.value) + Math.floor(due)) % times.length;
      due %= 1;
      show();
    }
  });
  slider.addEventListener("input", () => {
    play(false);
    show();
  });
  clips.forEach(({ name, first }) => append(menu, "option", `${name ?? "Film"} at ${timeText(times[first], 1e-3)}`));
  menu.addEventListener("change", () => open(clips[menu.selectedIndex]));
  byId("true-size").checked = travels;
  byId("true-size").addEventListener("change", show);
  open(clips[0]);
}
