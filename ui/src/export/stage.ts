// Lays out the HTML writer's page outside the window's view. main.ts has loaded the style sheets that it needs.

/** A table shrinks this far before its words are broken. */
const LEAST_LEGIBLE = 0.6;
/** Margins and borders do not shrink with the letters. */
const SLACK = 0.9;

export interface Staged {
  main: HTMLElement;
  css: string;
}

export function clearStage(): void {
  document.getElementById("stage")?.remove();
}

export async function stage(html: string): Promise<Staged> {
  const page = new DOMParser().parseFromString(html, "text/html");
  const main = page.querySelector("main");
  if (!main) throw new Error("the page has no content");
  clearStage();
  const holder = Object.assign(document.createElement("div"), { id: "stage", inert: true });
  holder.append(main);
  document.body.append(holder);
  await Promise.allSettled([...main.querySelectorAll("img")].map((image) => image.decode()));
  [...main.querySelectorAll<HTMLElement>(".scrolls, p, li")].reverse().forEach(fit);
  return { main, css: page.querySelector("style")?.textContent ?? "" };
}

/** A picture cannot scroll, so a wide table or formula is made to fit. */
function fit(block: HTMLElement): void {
  const overflows = (): boolean => block.scrollWidth > block.clientWidth + 1;
  let scale = 1;
  const shrink = (least: number): void => {
    scale *= Math.max(least, (SLACK * block.clientWidth) / block.scrollWidth);
    block.style.fontSize = `${scale}em`;
  };
  if (overflows()) shrink(LEAST_LEGIBLE);
  if (overflows()) block.querySelector("table")?.style.setProperty("overflow-wrap", "anywhere");
  if (overflows()) shrink(0);
}
