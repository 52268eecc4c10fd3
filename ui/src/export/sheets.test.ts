import { expect, test } from "vitest";
import { sheets } from "./sheets";

const cuts = (tops: number[], height: number): string[] => {
  const parts = tops.map((top) => ({ top, bottom: top }));
  return sheets(parts, height, 100).map(({ top, bottom }) => `${top}-${bottom}`);
};

test("a short page is one sheet", () => expect(cuts([0, 60], 100)).toEqual(["0-100"]));

test("a long page is cut between messages", () => expect(cuts([0, 70, 120], 150)).toEqual(["0-70", "70-150"]));

test("a message taller than a sheet is cut through", () => {
  expect(cuts([0, 10], 250)).toEqual(["0-100", "100-200", "200-250"]);
});
