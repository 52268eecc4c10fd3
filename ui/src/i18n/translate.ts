import { en, type Catalogue, type Phrase } from "./en";

export const languageNames = {
  en: "English",
  de: "Deutsch",
  es: "Español",
  fr: "Français",
  nl: "Nederlands",
  pt: "Português",
  vi: "Tiếng Việt",
  zh: "简体中文",
  ja: "日本語",
  ko: "한국어",
};

export type Language = keyof typeof languageNames;
export type Values = Record<string, string | number>;

export interface Wording {
  language: Language;
  /** The language with the user's region, which gives the order of a date. */
  locale: string;
  catalogue: Catalogue;
}

export const ENGLISH: Wording = { language: "en", locale: "en", catalogue: en };

/** The first of some language tags that has a catalogue. */
export function pickLanguage(tags: readonly string[]): Language {
  const known = (code: string): code is Language => Object.hasOwn(languageNames, code);
  return tags.map((tag) => tag.toLowerCase().split(/[-_]/)[0] ?? "").find(known) ?? "en";
}

/** Fetches the catalogue of the language that is set, or else of the system's. */
export async function loadWording(setting: string | null, system: readonly string[]): Promise<Wording> {
  const language = pickLanguage([setting ?? "", ...system]);
  const region = /[-_]([a-z]{2})\b/i.exec(system[0] ?? "")?.[1];
  const loaded = language === "en" ? null : ((await import(`./catalogues/${language}.json`)) as { default: Catalogue });
  return { language, locale: region ? `${language}-${region}` : language, catalogue: loaded?.default ?? en };
}

/** A phrase that the catalogue lacks is given in English. */
export function translate({ language, locale, catalogue }: Wording, phrase: Phrase, values: Values = {}): string {
  const own = catalogue[phrase];
  const forms = (own ?? en[phrase]).split("|");
  const isSingular = forms.length > 1 && new Intl.PluralRules(own ? language : "en").select(Number(values.n)) === "one";
  const form = (isSingular ? forms[0] : forms.at(-1)) ?? "";
  return form.replace(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString(locale) ?? "");
}
