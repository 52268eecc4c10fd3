// The HTML writer's page as PNG pictures, drawn by the webview through SVG.
import { sheets, type Extent } from "./sheets";
import { clearStage, stage, type Staged } from "./stage";

const SCALE = 2;
/** Scaled, this stays within the smallest canvas limit of the three webviews. */
const MOST_HEIGHT = 8000;
const DECODE_MS = 250;

interface Part extends Extent {
  element: Element;
}

/** `data:` URLs, or null if `goOn` says to stop. */
export async function photograph(html: string, goOn: (fraction: number) => boolean): Promise<string[] | null> {
  try {
    const staged = await stage(html);
    const whole = staged.main.getBoundingClientRect();
    const parts = [...staged.main.children].map((element): Part => {
      const { top, bottom } = element.getBoundingClientRect();
      return { element, top: top - whole.top, bottom: bottom - whole.top };
    });
    const pictures = [];
    for (const sheet of sheets(parts, Math.ceil(whole.height), MOST_HEIGHT)) {
      if (!goOn(sheet.top / whole.height)) return null;
      const onSheet = parts.filter((part) => part.bottom > sheet.top && part.top < sheet.bottom);
      pictures.push(await draw(staged, onSheet, sheet));
    }
    return pictures;
  } finally {
    clearStage();
  }
}

async function draw({ main, css }: Staged, parts: Part[], sheet: Extent): Promise<string> {
  const [width, height] = [main.offsetWidth, sheet.bottom - sheet.top];
  const content = parts.map((part) => new XMLSerializer().serializeToString(part.element)).join("");
  const shift = (parts[0]?.top ?? 0) - sheet.top;
  // WebKit drops a margin at the very top of a foreignObject, so a block of its own holds it.
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <style><![CDATA[${css}]]></style><foreignObject width="100%" height="100%">
    <div xmlns="http://www.w3.org/1999/xhtml" style="display: flow-root">
    <main class="chat-page" style="display: flow-root; padding-top: 0; margin-top: ${shift}px">${content}</main>
    </div></foreignObject></svg>`;
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();

  const canvas = Object.assign(document.createElement("canvas"), { width: width * SCALE, height: height * SCALE });
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the picture is too large");
  context.scale(SCALE, SCALE);
  if (content.includes("<img")) {
    // WebKit decodes the pictures inside an SVG only after it has been drawn once.
    context.drawImage(image, 0, 0);
    await new Promise((resume) => setTimeout(resume, DECODE_MS));
  }
  context.fillStyle = getComputedStyle(main).backgroundColor;
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0);
  return canvas.toDataURL("image/png");
}
