import { expect, test } from "vitest";
import { has, patternSource } from "./marks";

test.each([
  ["is", "this is it", true],
  ["is", "this", false],
  ["c++", "in c++.", true],
  ["模型", "大模型的", true],
  ["API", "这个API很好", true],
  ["big** tree", "a big tree", true],
  ["__init__", "def __init__(self)", true],
  ["a.b", "axb", false],
  ["**", "anything", false],
])("%s in “%s”: %s", (word, text, expected) => {
  expect(has(text, patternSource([word]))).toBe(expected);
});
