// Words, dates and sizes in the language that is set.
import type { Fault, Notice, Reader } from "../backend/types";
import { choices } from "../state/choices.svelte";
import { en, type Phrase } from "./en";
import { pickLanguage, translate, type Language, type Values } from "./translate";

export function language(): Language {
  return pickLanguage([choices.settings.language ?? "", ...navigator.languages]);
}

export function t(phrase: Phrase, values?: Values): string {
  return translate(language(), phrase, values);
}

export function noticeText(notice: Notice): string {
  return t(`notice.${notice.kind}`, { n: notice.count, name: notice.name ?? "?" });
}

/** Only a name that describes has a translation; a product's name has none. */
export function readerName({ id, name }: Reader): string {
  const phrase = `reader.${id}`;
  return phrase in en ? t(phrase as Phrase) : name;
}

export function faultPlace({ file, conversation, title }: Fault): string {
  const number = conversation === null ? "" : t("conversationNumber", { n: conversation });
  return [file, number, title && `“${title}”`].filter(Boolean).join(", ");
}

// Making a format is slow, and a list asks for one in every row.
const dayFormats = new Map<Language, Intl.DateTimeFormat>();

/** The day in UTC, which is also what filters and file names use. */
export function day(time: string): string {
  const options = { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" } as const;
  const format = dayFormats.get(language()) ?? new Intl.DateTimeFormat(language(), options);
  dayFormats.set(language(), format);
  return format.format(new Date(time));
}

export function size(bytes: number): string {
  const [value, unit] = bytes < 1e6 ? [bytes / 1e3, "kB"] : [bytes / 1e6, "MB"];
  return `${Math.max(value, 0.1).toLocaleString(language(), { maximumFractionDigits: 1 })} ${unit}`;
}
