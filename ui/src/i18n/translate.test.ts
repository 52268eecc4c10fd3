import { expect, test } from "vitest";
import { en, type Phrase } from "./en";
import { ENGLISH, languageNames, loadWording, pickLanguage, translate } from "./translate";

const values = (text: string): string[] => [...new Set(text.match(/\{\w+\}/g))].sort();

test.each(Object.keys(languageNames))(
  "%s has every English phrase and no other, each with its values",
  async (language) => {
    const phrases = Object.entries((await loadWording(language, [])).catalogue);
    expect(phrases.map(([phrase]) => phrase).sort()).toEqual(Object.keys(en).sort());
    for (const [phrase, text] of phrases) {
      expect(text.trim(), phrase).not.toBe("");
      expect(values(text), phrase).toEqual(values(en[phrase as Phrase]));
    }
  },
);

test("numbers choose the form and follow the language", async () => {
  expect(translate(ENGLISH, "messages", { n: 1 })).toBe("1 message");
  expect(translate(await loadWording("nl", []), "messages", { n: 1284 })).toBe("1.284 berichten");
});

test("a missing phrase is English, with English plurals", () => {
  expect(translate({ language: "ja", locale: "ja", catalogue: {} }, "messages", { n: 1 })).toBe("1 message");
});

test("a value stays text", () => {
  expect(translate(ENGLISH, "tick", { name: "a|b {n} $&" })).toBe("Tick a|b {n} $&");
});

test("the first known language wins, else English", () => {
  expect(pickLanguage(["sv-SE", "nl-BE", "en"])).toBe("nl");
  expect(pickLanguage(["C"])).toBe("en");
});

test("dates follow the system's region, whatever the language", async () => {
  expect((await loadWording(null, ["en-GB"])).locale).toBe("en-GB");
  expect((await loadWording(null, ["sv-SE"])).locale).toBe("en-SE");
  expect((await loadWording("de", ["zh-Hans-CN"])).locale).toBe("de-CN");
});
