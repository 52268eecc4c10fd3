// Keys, pastes, drops and links, wherever in the window they happen.
import { redo, undo } from "./actions/editing";
import { closeWindow, open, openFiles, openFolder, paste } from "./actions/opening";
import { backend } from "./backend";
import { copyShown, saveShown } from "./export";
import { t } from "./i18n";
import { choices } from "./state/choices.svelte";
import { layout } from "./state/layout.svelte";
import { shown } from "./state/shown.svelte";

/** A text field takes seconds over a megabyte, and so long a text was not meant for it. */
const MOST_FIELD_CHARS = 2000;
const [LEAST_ZOOM, MOST_ZOOM] = [-5, 10];

export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

function isField(target: EventTarget | null): boolean {
  const isTextInput = target instanceof HTMLInputElement && !["checkbox", "radio"].includes(target.type);
  return isTextInput || target instanceof HTMLTextAreaElement;
}

const inDialog = (): boolean => document.querySelector("dialog[open]") !== null;
const focusSearch = (): void => document.querySelector<HTMLInputElement>("input[type=search]")?.select();

function zoom(by: number): Promise<void> {
  return choices.set({ zoom: Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, choices.settings.zoom + by)) });
}

/** Moves the keyboard among the list, the chat and the panel. */
function focusPane(by: 1 | -1): void {
  const panes = [...document.querySelectorAll<HTMLElement>("[data-pane]")].filter((pane) => pane.offsetWidth > 0);
  const here = panes.findIndex((pane) => pane.contains(document.activeElement));
  const pane = panes.at((Math.max(here, by > 0 ? -1 : 0) + by) % panes.length);
  pane?.querySelector<HTMLElement>(pane.dataset.pane ?? "")?.focus();
}

const EVERYWHERE: Record<string, () => unknown> = {
  "ctrl o": openFiles,
  "ctrl shift o": openFolder,
  "ctrl s": () => saveShown(),
  "ctrl p": () => saveShown("pdf"),
  "ctrl shift c": () => copyShown("markdown"),
  "ctrl f": focusSearch,
  f3: () => shown.step(1),
  "shift f3": () => shown.step(-1),
  "ctrl g": () => shown.step(1),
  "ctrl shift g": () => shown.step(-1),
  f6: () => focusPane(1),
  "shift f6": () => focusPane(-1),
  "ctrl =": () => zoom(1),
  "ctrl +": () => zoom(1),
  "ctrl shift +": () => zoom(1),
  "ctrl -": () => zoom(-1),
  "ctrl 0": () => choices.set({ zoom: 0 }),
};

const OUTSIDE_FIELDS: Record<string, () => unknown> = {
  "ctrl v": paste,
  "ctrl z": undo,
  "ctrl shift z": redo,
  "ctrl y": redo,
};

function chord({ ctrlKey, metaKey, shiftKey, key, code }: KeyboardEvent): string {
  // On a Cyrillic or Greek layout, a shortcut is the key in the Latin letter's place.
  const name = /^[ -~]+$/.test(key) ? key : code.replace(/^Key|^Digit/, "");
  return [(ctrlKey || metaKey) && "ctrl", shiftKey && "shift", name.toLowerCase()].filter(Boolean).join(" ");
}

function onKey(event: KeyboardEvent): void {
  if (event.altKey || event.isComposing || inDialog()) return;
  const action = EVERYWHERE[chord(event)] ?? (isField(event.target) ? undefined : OUTSIDE_FIELDS[chord(event)]);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key === "F3") action();
}

function onPaste(event: ClipboardEvent): void {
  const fitsField = () => (event.clipboardData?.getData("text/plain").length ?? 0) <= MOST_FIELD_CHARS;
  if (isField(event.target) && fitsField()) return;
  event.preventDefault();
  if (!inDialog()) void paste();
}

function onClick(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!link) return;
  event.preventDefault();
  const address = link.getAttribute("href") ?? "";
  // Two messages can have a footnote of the same name.
  const footnote = () => link.closest("article")?.querySelector(`#${CSS.escape(address.slice(1))}`);
  if (address.startsWith("#")) footnote()?.scrollIntoView({ block: "nearest" });
  else if (event.button < 2) void backend.openLink(address);
}

export async function listenToUser(): Promise<void> {
  window.addEventListener("keydown", onKey);
  window.addEventListener("paste", onPaste);
  window.addEventListener("click", onClick);
  window.addEventListener("auxclick", onClick);
  // Text dragged from the preview would be dropped back in as a new chat.
  window.addEventListener("dragstart", (event) => event.preventDefault());
  // The webview's own menu offers Back and Reload. Only a text field has a use for it.
  window.addEventListener("contextmenu", (event) => isField(event.target) || event.preventDefault());
  await backend.onDrags({
    hover: (isOver) => (layout.isDraggedOver = isOver),
    droppedFiles: () => void open({ from: "waiting" }),
    droppedText: (dragged) => void open({ from: "dragged", name: t("pasted"), ...dragged }),
  });
  await backend.onClosing(() => void closeWindow());
}
