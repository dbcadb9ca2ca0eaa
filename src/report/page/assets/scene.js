// What the pages of a render and of modes both say of the preset.

showHeader(facts.name || facts.source, facts.description);
summarise("Body", `${facts.type} of ${facts.beads} beads, ${facts.springs} springs and ${facts.hinges} hinges`);
summarise("Bandwidth", `${short(facts.bandwidth)} Hz, with modes up to ${short(facts.cutoff)} Hz`);
if (facts.parts.length) {
  summarise("Parts", facts.parts.map(({ name, type }) => `${name} (${type})`).join(", "));
}
