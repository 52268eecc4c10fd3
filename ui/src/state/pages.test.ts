import { expect, test, vi } from "vitest";
import { indexes, Pages } from "./pages";

function numbers(asked: number[]): Pages<number> {
  return new Pages<number>(10, async (from, count) => {
    asked.push(from);
    await Promise.resolve();
    return indexes(count).map((index) => from + index);
  });
}

test("a page is fetched once, when one of its items is first read", async () => {
  const asked: number[] = [];
  const pages = numbers(asked);
  expect(pages.at(25)).toBeUndefined();
  await pages.load(21, 30);
  expect([pages.at(25), pages.at(30)]).toEqual([25, 30]);
  expect(asked).toEqual([20, 30]);
});

test("old pages are forgotten, and fetched again when needed", async () => {
  const asked: number[] = [];
  const pages = numbers(asked);
  await pages.load(0, 500);
  await pages.load(0);
  expect(asked.filter((from) => from === 0)).toHaveLength(2);
});

test("a page that could not be fetched is asked for again", async () => {
  const fetch = vi.fn().mockRejectedValueOnce("locked").mockResolvedValue(["oak"]);
  const pages = new Pages<string>(10, fetch);
  await expect(pages.load(0)).rejects.toBe("locked");
  await pages.load(0);
  expect(pages.at(0)).toBe("oak");
});
