import { render } from "svelte/server";
import { expect, test } from "vitest";
import { backend } from "../../backend";
import type { MessageView, SegmentType } from "../../backend/types";
import { choices } from "../../state/choices.svelte";
import Message from "./Message.svelte";

const WITH_ATTACHMENT: MessageView = {
  role: "user",
  createdAt: null,
  model: null,
  fork: null,
  blocks: [{ block: "attachment", name: "notes.txt", html: "<p>Oak</p>" }],
};

test("an attachment is text, and shows as left out when text is switched off", async () => {
  await backend.open({ from: "sample", name: "" });
  const overview = await backend.overview(1);
  const showsAsLeftOut = (dropped: SegmentType[]): boolean => {
    choices.switch({ dropped });
    const { body } = render(Message, { props: { overview, index: 0, message: WITH_ATTACHMENT, pattern: "" } });
    return body.includes("leftOut");
  };
  expect([showsAsLeftOut(["code"]), showsAsLeftOut(["text"])]).toEqual([false, true]);
});
