// Mermaid and SVG as pictures. In an `img`, an SVG runs no script and loads nothing.
import mermaidUrl from "@mermaid-js/tiny/dist/mermaid.tiny.js?url";
import { saysTheSame } from "./labels";

const SVG = "http://www.w3.org/2000/svg";
/** Mermaid lays a diagram out on the page's thread. */
const MOST_MERMAID_CHARS = 20_000;

interface Mermaid {
  initialize(options: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
}

let mermaid: Promise<Mermaid> | undefined;
let drawn = 0;

export function isDrawable(language: string, html: string): boolean {
  const isSvg = () =>
    /^(?:svg|xml|html)?$/i.test(language) && /^(?:<[^>]*>|\s)*&lt;(?:<[^>]*>)*(?:svg|\?(?:<[^>]*>)*xml)\b/.test(html);
  return language.toLowerCase() === "mermaid" || isSvg();
}

/** A `data:` URL. It rejects if the source is no valid drawing, or if the drawing would say something else. */
export async function draw(language: string, source: string): Promise<string> {
  const markup = language.toLowerCase() === "mermaid" ? await drawMermaid(source) : source;
  // Chats often leave out the namespace, which a page does not need and a picture does.
  const named = markup.replace(/<svg(?![^>]*\sxmlns=)/, `<svg xmlns="${SVG}"`);
  const url = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(named.trim())}`;
  await Object.assign(new Image(), { src: url }).decode();
  return url;
}

async function drawMermaid(source: string): Promise<string> {
  if (source.length > MOST_MERMAID_CHARS) throw new Error("the diagram is too large");
  const { svg } = await (await (mermaid ??= loadMermaid())).render(`diagram-${++drawn}`, source);
  const texts = new DOMParser().parseFromString(svg, "text/html").querySelectorAll("text");
  const text = Array.from(texts, (element) => element.textContent).join(" ");
  if (!saysTheSame(source, text)) throw new Error("the drawing changes a label");
  // Mermaid's SVG takes the width of its container, which an `img` lacks.
  const width = /^<svg[^>]* viewBox="\S+ \S+ ([\d.]+)/.exec(svg)?.[1];
  return width ? svg.replace('width="100%"', `width="${width}"`) : svg;
}

async function loadMermaid(): Promise<Mermaid> {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: mermaidUrl, onload, onerror }));
  });
  const loaded = (window as unknown as { mermaid: Mermaid }).mermaid;
  loaded.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    htmlLabels: false,
    theme: "neutral",
    // The page's policy ignores Mermaid's style sheet while it measures, so app.css gives it this font too.
    fontFamily: "sans-serif",
    secure: [
      "secure",
      "securityLevel",
      "startOnLoad",
      "maxTextSize",
      "maxEdges",
      "htmlLabels",
      "suppressErrorRendering",
    ],
  });
  return loaded;
}
