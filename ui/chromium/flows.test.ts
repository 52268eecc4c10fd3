// The page's flows in Chromium, the engine of Windows' webview, against the false shell. `CHROMIUM` names the program.
import { chromium, type Browser, type Page } from "playwright-core";
import { createServer, type ViteDevServer } from "vite";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";

let [server, browser, page] = [] as unknown as [ViteDevServer, Browser, Page];
let errors: Error[] = [];

beforeAll(async () => {
  server = await (await createServer({ mode: "development" })).listen();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});

afterAll(async () => {
  await browser.close();
  await server.close();
});

beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1320, height: 840 } });
  page.setDefaultTimeout(120_000);
  errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  await page.click("[data-act=sample]");
  await shows("[data-segment] p", "Which tree grows fastest?");
});

afterEach(async () => {
  await page.close();
  expect(errors).toEqual([]);
});

const shows = (selector: string, text: string): Promise<void> =>
  page.locator(selector, { hasText: text }).first().waitFor();

test("a search is followed hit by hit, and the chat is saved", async () => {
  await page.keyboard.press("Control+f");
  await page.keyboard.type("tree");
  await shows("[data-hits]", "2 hits");
  await page.keyboard.press("Enter");
  await page.keyboard.press("F3");
  await shows("[data-index='1'] mark.current", "tree");
  await page.keyboard.press("Control+s");
  await shows(".news", "Saved to /chats/chat.json");
});

test("a secret is asked about, redacted from the page's own menu, and comes back with undo", async () => {
  await page.click("[data-row='2'] button");
  await page.keyboard.press("Control+s");
  await page.click("[data-answer=cancel]");
  await page.click("[data-act=show-secrets]");
  await page.locator("mark.current").selectText();
  await page.click("mark.current", { button: "right" });
  await page.click("[data-item=redact-selection]");
  await shows("[data-segment] p", "Is [redacted] a safe key?");
  await page.keyboard.press("Control+z");
  await shows("[data-segment] p", "Is sk-abc123 a safe key?");
});

test("End reaches the last message, and a selection holds only the chat's words", async () => {
  await page.evaluate(() => getSelection()?.selectAllChildren(document.getElementById("messages") as Node));
  const selected = await page.evaluate(() => getSelection()?.toString().trim().split(/\n+/));
  expect(selected).toEqual(["Which tree grows fastest?", "A willow is the tree for that."]);

  await page.click("[data-row='3'] button");
  await shows("[data-segment] p", "Step 1");
  await page.locator("#messages").press("End");
  await shows("[data-segment] p", "Step 500");
});

test("ticked chats are saved from the panel, also in a small window and another language", async () => {
  await page.click("[data-row='1'] input");
  await page.click("[data-row='3'] input", { modifiers: ["Shift"] });
  await shows("aside [aria-pressed=true]", "3 ticked");
  await page.setViewportSize({ width: 800, height: 600 });
  await page.click("[data-popup=language]");
  await page.click("[data-item=de]");
  await page.click("[data-act=show-panel]");
  await page.click("[data-output=jsonl]");
  await page.click("[data-answer=anyway]");
  await shows(".news", "Gespeichert unter /chats/chat.jsonl");
});

test("under WebView2, dropped text opens, and dropped files are posted to the shell", async () => {
  await page.addInitScript(() => {
    const post = (_: string, files: FileList) => (document.body.dataset.posted = files[0]?.name);
    Object.assign(window, { chrome: { webview: { postMessageWithAdditionalObjects: post } } });
  });
  await page.reload();
  await page.waitForSelector("[data-act=sample]");
  const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
  await dataTransfer.evaluate((dragged) => dragged.setData("text/plain", "Dragged in"));
  await page.dispatchEvent("body", "dragenter", { dataTransfer });
  await page.waitForSelector(".drop");
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await shows("[data-segment] p", "Dragged in");
  expect(await page.locator(".drop").count()).toBe(0);

  await dataTransfer.evaluate((dragged) => dragged.items.add(new File([], "export.zip")));
  await page.dispatchEvent("body", "drop", { dataTransfer });
  expect(await page.getAttribute("body", "data-posted")).toBe("export.zip");
});

test("a diagram is not drawn if a label would lose a sign", async () => {
  const isDrawn = (source: string) =>
    page.evaluate(`import("/src/components/preview/drawings.ts")
      .then(({ draw }) => draw("mermaid", ${JSON.stringify(source)}))
      .then(() => true, () => false)`);
  expect(await isDrawn("graph LR\nA{a >= b} --> B")).toBe(false);
  expect(await isDrawn("graph LR\nA -->|a <= b| B")).toBe(true);
});
