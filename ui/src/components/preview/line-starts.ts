// Which start of a line a person means by "every line like this".

/** From the most telling to the least: `[09:15] Ann:`, `<ann>`, `## Ann`, `> `. */
const STARTS = [
  /^.{0,60}?(?:\D:(?!\/)|.:(?=\s|$)|.：)[*_]*/u,
  /^(?:[[<(【][^\]>)】]{1,40}[\]>)】]\s*)+/u,
  /^(?:\S{1,30} ){0,3}\S{0,30}[^\s.!?。]$/u,
  /^[^\p{L}\p{N}\s`]+ /u,
];

function starts(line: string): string[] {
  return STARTS.flatMap((start) => start.exec(line.trim())?.[0] ?? []);
}

/** A number in a label stands for any number. */
const shape = (start: string): string => start.replace(/\d+(?:\s*[ap]m\b)?/gi, "0").trim();

/** Gives the label of any of these lines: the first of its starts that another line shares, or else the first. */
export function labeller(lines: string[]): (line: string) => string | undefined {
  const counts = new Map<string, number>();
  for (const line of lines) {
    for (const start of new Set(starts(line).map(shape))) counts.set(start, (counts.get(start) ?? 0) + 1);
  }
  return (line) => starts(line).find((start) => (counts.get(shape(start)) ?? 0) > 1) ?? starts(line)[0];
}
