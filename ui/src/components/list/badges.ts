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
  const [first = "", second] = site.split(/[-_. ]+/).map((word) => [...word].slice(0, 2));
  const letters = (first[0] ?? "").toUpperCase() + (second?.[0]?.toUpperCase() ?? first[1] ?? "");
  const sum = [...site].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return (Object.hasOwn(KNOWN, site) && KNOWN[site]) || { letters, colour: COLOURS[sum % COLOURS.length] ?? "" };
}
