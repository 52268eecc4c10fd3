import { expect, test } from "vitest";
import { catalogues, pickLanguage, translate } from "./translate";

const values = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();

test.each(["nl", "vi"])("the %s catalogue has every phrase, with the same values", (language) => {
  expect(Object.keys(catalogues[language])).toEqual(Object.keys(catalogues.en));
  for (const [phrase, english] of Object.entries(catalogues.en)) {
    expect(catalogues[language][phrase].trim(), phrase).not.toBe("");
    expect(values(catalogues[language][phrase]), phrase).toEqual(values(english));
  }
});

test("numbers choose the form and follow the language", () => {
  expect(translate("en", "messages", { n: 1 })).toBe("1 message");
  expect(translate("nl", "messages", { n: 1284 })).toBe("1.284 berichten");
});

test("a value stays text", () => {
  expect(translate("en", "tick", { name: "a|b {n} $&" })).toBe("Tick a|b {n} $&");
});

test("the first known language wins, else English", () => {
  expect(pickLanguage(["de-DE", "nl-BE", "en"])).toBe("nl");
  expect(pickLanguage(["C"])).toBe("en");
});
