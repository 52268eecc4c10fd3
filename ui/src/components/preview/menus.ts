// The menus of a message, and of what is selected in it.
import { correct } from "../../actions/editing";
import { backend } from "../../backend";
import type { Key, MessageView } from "../../backend/types";
import { copy, copyText, save } from "../../export";
import { DATA, DOCUMENTS, otherOutputs, outputName, suits } from "../../export/formats";
import { t } from "../../i18n";
import { library } from "../../state/library.svelte";
import { shown } from "../../state/shown.svelte";
import type { MenuItem, MenuItems } from "../common/menu.svelte";

const MOST_SEARCHED_CHARS = 100;

export function messageFiles(key: Key, index: number, { blocks }: MessageView): MenuItem[] {
  const has = (type: string): boolean => blocks.some((block) => "type" in block && block.type === type);
  const offered = [...DOCUMENTS, ...DATA, ...otherOutputs()].filter((output) => suits(output, has));
  return offered.map((id) => ({ id, label: outputName(id), act: () => save({ of: "message", key, index }, id) }));
}

export function messageActions(key: Key, index: number, message: MessageView, withFiles = false): MenuItems {
  const scope = { of: "message", key, index } as const;
  const files = withFiles ? messageFiles(key, index, message) : [];
  const turn = shown.view?.overview.turns[index];
  const [isPrivate, hasBookmark] = [turn?.private, turn?.bookmarks.includes(null)];
  return [
    { id: "formatted", label: t("copyAs.formatted"), act: () => copy(scope, "formatted") },
    { id: "markdown", label: t("copyAs.markdown"), act: () => copy(scope, "markdown") },
    {
      id: "bookmark",
      label: t(hasBookmark ? "unbookmark" : "bookmark"),
      startsGroup: true,
      act: () => correct({ kind: "bookmark", index, block: null, bookmarked: !hasBookmark }),
    },
    {
      id: "private",
      label: t(isPrivate ? "unmarkPrivate" : "markPrivate"),
      act: () => correct({ kind: "private", first: index, last: index, private: !isPrivate }),
    },
    {
      id: "role",
      label: t("switchRole"),
      startsGroup: true,
      act: () => correct({ kind: "switchRoles", first: index, last: index }),
    },
    index > 0 && !message.fork && { id: "join", label: t("merge"), act: () => correct({ kind: "join", index }) },
    { id: "repair", label: t("repair"), act: () => (shown.isRepairing = true) },
    ...files.map((file, place) => ({ ...file, label: t("saveAs", { format: file.label }), startsGroup: place === 0 })),
  ];
}

/** Null if the click was on no link, and nothing is selected. */
export function selectionActions(event: MouseEvent): MenuItems | null {
  const url = (event.target as Element).closest("a[href]:not([href^='#'])")?.getAttribute("href");
  if (url) {
    return [
      { id: "open-link", label: t("openLink"), act: () => backend.openLink(url) },
      { id: "copy-link", label: t("copyLink"), act: () => copyText(url) },
    ];
  }
  const selected = getSelection()?.toString() ?? "";
  const text = selected.trim();
  if (!text) return null;
  const phrase = text.replace(/["\s]+/g, " ");
  return [
    { id: "copy-selection", label: t("copy"), act: () => copyText(selected) },
    text.length < MOST_SEARCHED_CHARS && {
      id: "search",
      label: t("searchSelection"),
      act: () => library.ask({ search: `"${phrase}"` }),
    },
    { id: "redact-selection", label: t("redactSelection"), act: () => correct({ kind: "redactText", text }) },
  ];
}
