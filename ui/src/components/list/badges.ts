// A few letters and a colour that stand for a site in the list. All colours carry white text.

interface Badge {
  letters: string;
  colour: string;
}

const KNOWN: Record<string, Badge> = {
  chatgpt: { letters: "G", colour: "#1f7160" },
  claude: { letters: "Cl", colour: "#b4532a" },
  "claude-code": { letters: "CC", colour: "#b4532a" },
  gemini: { letters: "Ge", colour: "#3361c4" },
  "gemini-cli": { letters: "GC", colour: "#3361c4" },
  codex: { letters: "Cx", colour: "#474d57" },
  deepseek: { letters: "DS", colour: "#4355c9" },
};
const COLOURS = ["#7a4bb5", "#a3386b", "#8a6116", "#1c6f8c", "#4f7023", "#9c3f3f", "#565d8f"];

export function badgeOf(site: string): Badge {
  if (!site) return { letters: "“", colour: "#666d77" };
  const known = Object.hasOwn(KNOWN, site) ? KNOWN[site] : undefined;
  if (known) return known;
  // The initials of two words, as `OW` for `open-webui`, or else the first two letters.
  const [firstWord = [], secondWord = []] = site.split(/[-_. ]+/).map((word) => [...word]);
  const letters = (firstWord[0] ?? "").toUpperCase() + (secondWord[0]?.toUpperCase() ?? firstWord[1] ?? "");
  const sum = [...site].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return { letters, colour: COLOURS[sum % COLOURS.length] ?? "" };
}
