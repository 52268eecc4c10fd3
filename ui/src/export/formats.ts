// The core's writers, and the one output that only a window can make.
import type { Format } from "../backend/types";
import { t } from "../i18n";
import { choices } from "../state/choices.svelte";

export type Output = Format | "png";

export const DOCUMENTS: Output[] = ["pdf", "docx", "odt", "html", "md", "txt", "png", "obsidian"];
export const DATA: Output[] = ["json", "jsonl", "sqlite"];

const FOR_OTHERS = ["pdf", "docx", "odt", "html", "txt", "png"] as const;

const NAMES: Partial<Record<Output, string>> = {
  md: "Markdown",
  docx: "Word",
  sqlite: "SQLite",
  obsidian: "Obsidian",
  parquet: "Parquet",
  "open-webui": "Open WebUI",
};
/** These are named by a description, which is translated. */
const DESCRIBED = ["txt", "code", "csv", "tree", "messages", "rows", "files"] as const;

export function outputName(output: Output): string {
  const described = DESCRIBED.find((it) => it === output);
  return described ? t(`format.${described}`) : (NAMES[output] ?? output.toUpperCase());
}

/** Whether it is made to be passed on, and so has no secrets and no uploads unless those are asked for. */
export function isForOthers(output: Output): output is (typeof FOR_OTHERS)[number] {
  return FOR_OTHERS.some((it) => it === output);
}

/** The core's formats that have no tile. */
export function otherOutputs(): Output[] {
  return choices.formats.filter((format) => !DOCUMENTS.includes(format) && !DATA.includes(format));
}

/** Whether there is anything for a format that takes only one type of segment. */
export function suits(output: Output, has: (type: "code" | "table") => boolean): boolean {
  const type = output === "code" ? "code" : output === "csv" ? "table" : null;
  return type === null || (has(type) && !choices.switches.dropped.includes(type));
}
