import { en, type Phrase } from "./en";
import { nl } from "./nl";
import { vi } from "./vi";

export const catalogues = { en, nl, vi };
export type Language = keyof typeof catalogues;
export type Values = Record<string, string | number>;

export const languageNames: Record<Language, string> = { en: "English", nl: "Nederlands", vi: "Tiếng Việt" };

/** The first of some language tags that has a catalogue. */
export function pickLanguage(tags: readonly string[]): Language {
  const known = (code: string): code is Language => Object.hasOwn(catalogues, code);
  return tags.map((tag) => tag.toLowerCase().split(/[-_]/)[0] ?? "").find(known) ?? "en";
}

export function translate(language: Language, phrase: Phrase, values: Values = {}): string {
  const forms = catalogues[language][phrase].split("|");
  const isSingular = forms.length > 1 && new Intl.PluralRules(language).select(Number(values.n)) === "one";
  const form = (isSingular ? forms[0] : forms.at(-1)) ?? "";
  return form.replace(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString(language) ?? "");
}
