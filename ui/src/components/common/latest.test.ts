import { expect, test } from "vitest";
import { takeUnlessStale } from "./latest";

test("only the answer that is still wanted is taken", async () => {
  const [stale, fresh] = [Promise.resolve("elm"), Promise.resolve("oak")];
  const taken: string[] = [];
  const giveUp = takeUnlessStale(stale, (tree) => taken.push(tree));
  giveUp();
  takeUnlessStale(fresh, (tree) => taken.push(tree));
  await Promise.all([stale, fresh]);
  expect(taken).toEqual(["oak"]);
});
