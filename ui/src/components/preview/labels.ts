// Mermaid takes some signs in a label for markup and drops them, so that `a >= b` is drawn as "a = b".

/** Front matter, settings, comments, and the statements that are never drawn. */
const UNDRAWN =
  /^\s*---\n[^]*?\n---|%%\{[^]*?\}%%|^[ \t]*(?:%%|(?:style|classDef|linkStyle|click|rect|links?|acc(?:Title|Descr)|Update\w+)\b).*/gm;
/** A line has labels in these groups, and arrows between them. The rest is words that may be labels too. */
const PART = new RegExp(
  [
    /"([^"]*)"/,
    /\[([^"[\]\n]*)\]/,
    /\(([^"()\n]*)\)/,
    /\{([^"{}\n]*)\}/,
    /(?<=\w)>([^"[\]\n]*)\]/,
    /:::|<<\w+>>|[<*|]*(?:[-=.]{2,}|~{3,}|-(?=[>)]))(?:\|?>+|[*)])?/,
    /\|([^"|\n]*)\|/,
    /:([^"\n]*)/,
    /\n/,
  ]
    .map((part) => part.source)
    .join("|"),
);
/** What is meant as markup: a line's end, emphasis, or a sign's code. */
const MEANT = /<\/?(?:br|b|i|u|em|strong|small|sub|sup) ?\/?>|\\n|[&#]#?\w+;/gi;
/** A sign that is at risk, with the words beside it. */
const AT_RISK = /[\p{L}\p{N}]*\s*(?:[<>#*\\`]|__|~~)+\s*[\p{L}\p{N}]*/gu;

/** Whether `drawn`, the text of a drawing, has each sign of the labels in `source` between the same words. */
export function saysTheSame(source: string, drawn: string): boolean {
  const hasRawCode = /&#?\w+;/.test(drawn);
  const text = squeezed(drawn.replace(MEANT, ""));
  const phrases = labels(source).flatMap((label) => (label.match(AT_RISK) ?? []).map(squeezed));
  // A phrase may be right in one label and wrong in another.
  const isDrawnEachTime = (phrase: string) =>
    text.split(phrase).length > phrases.filter((other) => other === phrase).length;
  return !hasRawCode && phrases.every(isDrawnEachTime);
}

function labels(source: string): string[] {
  // `split` gives `undefined` for each group that took no part.
  const parts: (string | undefined)[] = source
    .replace(UNDRAWN, "")
    .replace(/<br ?\/?>/gi, "\\n")
    .split(PART);
  // A star alone is a state diagram's start, or marks a class's member.
  return parts
    .map((part = "") => (/^`.*`$/s.test(part) ? part.replace(/[`*_]/g, "") : part))
    .flatMap((part) =>
      part
        .replace(/[&#]lt;/g, "<")
        .replace(/[&#]gt;/g, ">")
        .split(MEANT),
    )
    .filter((part) => part.trim() !== "*");
}

/** Mermaid wraps and spaces a label as it likes. */
function squeezed(text: string): string {
  return text.replace(/\s/g, "");
}
