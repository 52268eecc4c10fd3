// Lays out the HTML writer's page outside the window's view. Its style sheets are part of this app too.
import { backend } from "../backend";

export interface Staged {
  title: string;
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
  return { title: page.title, main, css: page.querySelector("style")?.textContent ?? "" };
}

/** The page stays staged, since printing goes on after the dialog has closed. */
export async function print(html: string): Promise<void> {
  // The PDF takes the document's title; the window has its own.
  document.title = (await stage(html)).title || "Chatsift";
  await backend.print();
}
