// Keys, pastes, drops and links, wherever in the window they happen.
import { backend } from "./backend";
import { save } from "./export";
import { t } from "./i18n";
import { library } from "./state/library.svelte";
import { shown } from "./state/shown.svelte";
import { status } from "./state/status.svelte";

/** A text field takes seconds over a megabyte, and so long a text was not meant for it. */
const MOST_FIELD_CHARS = 2000;

export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

export const openFiles = (): Promise<void> => library.open({ from: "files", name: t("openTitle") });
export const openFolder = (): Promise<void> => library.open({ from: "folder", name: t("openFolder") });
export const paste = (): Promise<void> => library.open({ from: "clipboard", name: t("clipboard") });

export async function saveShown(): Promise<void> {
  if (shown.key !== null) await save({ of: "conversation", key: shown.key }, "json");
}

export async function undo(): Promise<void> {
  if (!shown.view?.overview.canUndo) return;
  await shown.edit({ action: "undo" });
  await library.refresh();
}

function isField(target: EventTarget | null): boolean {
  return target instanceof HTMLInputElement && !["checkbox", "radio"].includes(target.type);
}

const inDialog = (): boolean => document.querySelector("dialog[open]") !== null;

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.repeat || inDialog()) return;
  const search = (): void => document.querySelector<HTMLInputElement>("input[type=search]")?.select();
  const everywhere = { o: event.shiftKey ? openFolder : openFiles, s: saveShown, f: search };
  const actions: Record<string, () => unknown> = isField(event.target)
    ? everywhere
    : { ...everywhere, v: paste, z: undo };
  const action = actions[event.key.toLowerCase()];
  if (!action || (action === undo && event.shiftKey)) return;
  event.preventDefault();
  action();
}

function onPaste(event: ClipboardEvent): void {
  const fitsField = () => (event.clipboardData?.getData("text/plain").length ?? 0) <= MOST_FIELD_CHARS;
  if (isField(event.target) && fitsField()) return;
  event.preventDefault();
  if (!inDialog()) void paste();
}

/** Files do not come this way: the shell takes those. */
function onDrop(event: DragEvent): void {
  event.preventDefault();
  const [text = "", html = ""] = ["text/plain", "text/html"].map((type) => event.dataTransfer?.getData(type));
  if (text || html) void library.open({ from: "dragged", name: t("pasted"), text, html });
}

function onClick(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!link) return;
  event.preventDefault();
  if (event.button < 2) void backend.openLink(link.getAttribute("href") ?? "");
}

async function close(): Promise<void> {
  await status.windDown();
  if (await status.mayDiscard()) await backend.quit();
}

export async function listenToUser(): Promise<void> {
  window.addEventListener("keydown", onKey);
  window.addEventListener("paste", onPaste);
  window.addEventListener("drop", onDrop);
  window.addEventListener("click", onClick);
  window.addEventListener("auxclick", onClick);
  window.addEventListener("dragover", (event) => event.preventDefault());
  // Text dragged from the preview would be dropped back in as a new chat.
  window.addEventListener("dragstart", (event) => event.preventDefault());
  await backend.on("dropped", () => void library.open({ from: "waiting" }));
  await backend.on("closing", () => void close());
}
