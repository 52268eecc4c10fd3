import { expect, test } from "vitest";
import { labeller } from "./line-starts";

test.each([
  [["Ann: Which tree?", "Marvin: An oak: it lasts."], "Ann:"],
  [["**Ann:** Which tree?"], "**Ann:**"],
  [["[09:15] Ann: Tree?", "[10:02] Ann: Why?"], "[09:15] Ann:"],
  [["[ann] Which tree is it?"], "[ann] "],
  [["## Ann", "## Marvin", "## Ann"], "## Ann"],
  [["### Trees: which one?", "### Why?"], "### "],
  [["See https://example.org for an oak."], undefined],
])("the label of the first of %j is %j", (lines, label) => {
  expect(labeller(lines)(lines[0] ?? "")).toBe(label);
});
