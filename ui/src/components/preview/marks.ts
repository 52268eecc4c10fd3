// Marks words in what the preview shows. The shell finds them, and gives them as they are written.

/** Scripts without spaces, in which a word can stand anywhere. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const SPACED_LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`;
const IS_SPACED_LETTER = new RegExp(SPACED_LETTER, "u");
const INLINE = /^(?:A|CODE|DEL|EM|MARK|SPAN|STRONG|SUB|SUP)$/;

/** The source of a pattern for whole words, longest first. Empty if there are none. */
export function patternSource(words: string[]): string {
  const alternative = (word: string): string => {
    // A phrase can run across Markdown's marks and line ends, which the preview does not have.
    const body = word
      .replace(/[\\^$.+?()[\]{}|/]/g, "\\$&")
      .replace(/[\s*_`]+/g, (gap) => (/\s/.test(gap) ? "[\\s*_`]+" : "[*_`]*"));
    const [first = "", last = ""] = [[...word].at(0), [...word].at(-1)];
    const [before, after] = [first, last].map((end) => IS_SPACED_LETTER.test(end));
    return `${before ? `(?<!${SPACED_LETTER})` : ""}${body}${after ? `(?!${SPACED_LETTER})` : ""}`;
  };
  const notOnlyMarks = [...new Set(words)].filter((word) => /[^\s*_`]/.test(word));
  return notOnlyMarks
    .sort((a, b) => b.length - a.length)
    .map(alternative)
    .join("|");
}

export function has(text: string, source: string): boolean {
  return source !== "" && new RegExp(source, "u").test(text);
}

/** The text of some of the core's HTML. A template's content runs nothing and loads nothing. */
export function textOf(html: string): string {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  return template.content.textContent;
}

export const htmlHas = (html: string, source: string): boolean => source !== "" && has(textOf(html), source);

/** Wraps each match in `mark`. One that crosses elements, as in coloured code, gets several, of which the first has `data-hit`. */
export function mark(root: Element, source: string): void {
  if (!source) return;
  const pieces: { node: Text; start: number; end: number }[] = [];
  let text = "";
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text && !node.parentElement?.closest("math")) {
      pieces.push({ node, start: text.length, end: (text += node.data).length });
    } else if (!INLINE.test(node.nodeName)) text += "\n";
  }
  // From the end, so that wrapping leaves the offsets before it as they are.
  for (const match of [...text.matchAll(new RegExp(source, "gu"))].reverse()) {
    const [start, end] = [match.index, match.index + match[0].length];
    while ((pieces.at(-1)?.start ?? -1) >= end) pieces.pop();
    const first = pieces.findLastIndex((piece) => piece.start <= start);
    pieces.slice(Math.max(first, 0)).forEach((piece, place) => {
      const range = new Range();
      range.setStart(piece.node, Math.max(start - piece.start, 0));
      range.setEnd(piece.node, Math.min(end, piece.end) - piece.start);
      const marked = document.createElement("mark");
      marked.toggleAttribute("data-hit", place === 0);
      range.surroundContents(marked);
    });
  }
}

/** An attachment that fills an element with text, and marks it. */
export function markedText(text: string, source: string): (element: Element) => void {
  return (element) => {
    element.textContent = text;
    mark(element, source);
  };
}
