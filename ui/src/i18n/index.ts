// Words, dates and sizes in the language that is set.
import type { Fault, Notice, Reader, Role, Row, Tally } from "../backend/types";
import { current } from "./current.svelte";
import { en, type Phrase } from "./en";
import { loadWording, translate, type Language, type Values } from "./translate";

export const language = (): Language => current.wording.language;

/** Null follows the system. */
export async function setLanguage(setting: string | null): Promise<void> {
  current.wording = await loadWording(setting, globalThis.navigator?.languages ?? []);
}

export function t(phrase: Phrase, values?: Values): string {
  return translate(current.wording, phrase, values);
}

export function noticeText(notice: Notice): string {
  return t(`notice.${notice.kind}`, { n: notice.count, name: notice.name ?? "?" });
}

/** A notice for a place that has no heading to say that it was left out. */
export function noticeLine(notice: Notice): string {
  return notice.leftOut ? `${t("leftOut")}: ${noticeText(notice)}` : noticeText(notice);
}

/** What keeping or refreshing did, with the chats that the library did not take. */
export function tallyText({ new: added, updated, notices, errors }: Tally): string {
  const changes = added + updated + errors.length > 0 ? t("tally", { added, updated }) : t("upToDate");
  const faults = errors.length > 0 ? [t("notReadCount", { n: errors.length })] : [];
  return [changes, ...faults, ...notices.filter(({ kind }) => kind === "removedChats").map(noticeLine)].join(" · ");
}

export const chatName = ({ title, opening }: Row): string => title || opening || t("untitled");

/** The `siteName` that the core gives for a site that it does not know. */
const UNKNOWN_SITE = "Assistant";

export function serviceName({ site, siteName }: Pick<Row, "site" | "siteName">): string {
  return siteName === UNKNOWN_SITE ? site : siteName;
}

export function speakerName(role: Role, siteName: string): string {
  return role === "assistant" && siteName !== UNKNOWN_SITE ? siteName : t(`role.${role}`);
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

const DATE_STYLES = {
  long: { dateStyle: "long" },
  weekday: { weekday: "short" },
  day: { day: "numeric" },
  fullDay: { dateStyle: "medium" },
  year: { year: "numeric" },
  month: { month: "short", year: "numeric" },
  fullMonth: { month: "long", year: "numeric" },
  time: { timeStyle: "short" },
  dayAndTime: { dateStyle: "medium", timeStyle: "short" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

// Making a format is slow, and a list asks for one in every row.
const dateFormats = new Map<string, Intl.DateTimeFormat>();

/** In the user's time zone and order. */
export function date(time: string | Date, style: keyof typeof DATE_STYLES): string {
  const { locale } = current.wording;
  const format = dateFormats.get(`${locale} ${style}`) ?? new Intl.DateTimeFormat(locale, DATE_STYLES[style]);
  dateFormats.set(`${locale} ${style}`, format);
  const instant = new Date(time);
  return Number.isNaN(instant.getTime()) ? "" : format.format(instant);
}

export const number = (value: number): string => value.toLocaleString(current.wording.locale);

/** Money, in whatever currency the user's price list has. */
export const amount = (value: number): string =>
  value.toLocaleString(current.wording.locale, { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export function size(bytes: number): string {
  const [value, unit] = bytes < 1e6 ? [bytes / 1e3, "kB"] : [bytes / 1e6, "MB"];
  return `${Math.max(value, 0.1).toLocaleString(current.wording.locale, { maximumFractionDigits: 1 })} ${unit}`;
}
