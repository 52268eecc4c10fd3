import { expect, test } from "vitest";
import { tallyText } from ".";

test("a chat that was not kept, since it was once removed, is told of", () => {
  const removed = { kind: "removedChats", name: null, count: 1, leftOut: true } as const;
  expect(tallyText({ new: 2, updated: 0, notices: [removed], errors: [] })).toBe(
    "Library: 2 new, 0 updated · Left out: 1 conversation that was removed from the library",
  );
});

test("a library whose source is gone is not called up to date", () => {
  const gone = { kind: "missingSource", file: "a.zip", conversation: null, title: null, detail: null } as const;
  expect(tallyText({ new: 0, updated: 0, notices: [], errors: [gone] })).toMatch(/^Library: 0 new, 0 updated · 1 /);
});
