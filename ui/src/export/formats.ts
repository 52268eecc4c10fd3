// The core's writers, and the two outputs that only a window can make.
import type { Format } from "../backend/types";
import { t } from "../i18n";
import { choices } from "../state/choices.svelte";

export type Output = Format | "pdf" | "png";

const NAMES: Partial<Record<Output, string>> = {
  md: "Markdown",
  docx: "Word",
  sqlite: "SQLite",
  obsidian: "Obsidian",
  messages: "OpenAI",
};

export function outputName(output: Output): string {
  return output === "txt" || output === "code" ? t(`format.${output}`) : (NAMES[output] ?? output.toUpperCase());
}

/** Documents first, then data. */
export function outputs(): Output[] {
  return choices.formats.flatMap((format): Output[] => (format === "jsonl" ? ["pdf", "png", format] : [format]));
}

/** Whether there is anything for a format that takes only one type of segment. */
export function suits(output: Output, has: (type: "code" | "table") => boolean): boolean {
  const type = output === "code" ? "code" : output === "csv" ? "table" : null;
  return type === null || (has(type) && !choices.dropped.includes(type));
}
