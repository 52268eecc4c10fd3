<!-- The messages of one chat, and all scrolling among them. -->
<script lang="ts">
  import { onMount, untrack } from "svelte";
  import { VList, type VListHandle } from "virtua/svelte";
  import { t } from "../../i18n";
  import { indexes } from "../../state/pages";
  import { notePlace, placeIn, storePlaces } from "../../state/places";
  import { shown, type Goal, type View } from "../../state/shown.svelte";
  import { patternSource } from "./marks";
  import Message from "./Message.svelte";
  import Outline from "./Outline.svelte";

  /** How long a hit may take to appear once its message is scrolled to. */
  const MOST_FRAMES = 30;
  /** Without a guess, the list first lays out as many messages as it has room for lines. */
  const USUAL_HEIGHT = 400;
  /** Pixels left above a part that is scrolled to, so that the line which names a tool call shows. */
  const ROOM_ABOVE = 40;

  const { view }: { view: View } = $props();
  const { turns } = $derived(view.overview);
  const count = $derived(turns.length);
  const messages = $derived(indexes(count));
  const pattern = $derived(patternSource(shown.hits.words));

  let list = $state<VListHandle>();
  let element: HTMLElement;
  let sought: Goal | null = null;

  const article = (index: number): Element | null => element.querySelector(`[data-index="${index}"]`);
  const frame = (): Promise<number> => new Promise(requestAnimationFrame);

  function noteVisible(): void {
    if (!list) return;
    const top = list.getScrollOffset();
    const [first, last] = [list.findItemIndex(top + 1), list.findItemIndex(top + list.getViewportSize())];
    if (first !== shown.visible[0] || last !== shown.visible[1]) shown.visible = [first, last];
  }

  /** The user may leave for another chat before the scrolling has come to rest. */
  function noteScroll(): void {
    noteVisible();
    const [index] = shown.visible;
    if (list) notePlace(view.overview, { index, offset: list.getScrollOffset() - list.getItemOffset(index) });
  }

  async function reach(goal: Goal): Promise<void> {
    sought = goal;
    await view.messages.load(goal.index);
    if (sought !== goal || !list) return;
    if ("nth" in goal) return reachHit(goal);
    if ("selector" in goal) return reachPart(goal);
    list.scrollToIndex(goal.index, "toEnd" in goal ? { align: "end" } : { offset: goal.offset });
  }

  async function reachPart(goal: Goal & { selector: string }): Promise<void> {
    const { index, selector } = goal;
    if (!article(index)) list?.scrollToIndex(index);
    for (let waited = 0; waited < MOST_FRAMES && sought === goal; waited++) {
      await frame();
      const [message, part] = [article(index), article(index)?.querySelector(selector)];
      if (!message || !part) continue;
      const offset = part.getBoundingClientRect().top - message.getBoundingClientRect().top;
      return list?.scrollToIndex(index, { offset: offset - ROOM_ABOVE });
    }
  }

  async function reachHit(goal: Goal & { nth: number }): Promise<void> {
    const { index, nth } = goal;
    if (!article(index)) list?.scrollToIndex(index);
    // Folded tool calls open a moment later, and their hits count too.
    const expected = shown.hits.turns.filter((turn) => turn === index).length;
    for (let waited = 0; waited < MOST_FRAMES && sought === goal; waited++) {
      await frame();
      if ((article(index)?.querySelectorAll("[data-hit]").length ?? 0) >= expected) break;
    }
    const marks = [...(article(index)?.querySelectorAll("[data-hit]") ?? [])];
    const [mark, message] = [marks[nth] ?? marks.at(-1), article(index)];
    if (sought !== goal || !list) return;
    if (!mark || !message) return list.scrollToIndex(index);

    const [box, room] = [mark.getBoundingClientRect(), element.getBoundingClientRect()];
    if (box.right > room.right - 80 || box.left < room.left + 100) {
      mark.closest("pre, .scrolls")?.scrollBy(box.left - room.left - room.width / 2, 0);
    }
    if (box.top > room.top && box.bottom < room.bottom) return;
    // While it measures, the list undoes any scrolling but its own.
    list.scrollToIndex(index, { offset: box.top - message.getBoundingClientRect().top - room.height / 2 });
  }

  /** The webview would scroll to where the list guesses its end to be. */
  function onkeydown(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.shiftKey || (event.target as Element).closest("dialog")) return;
    const byPrompt = event.ctrlKey || event.metaKey;
    const [top] = shown.visible;
    const next = turns.findIndex(({ role }, index) => index > top && role === "user");
    const previous = turns.findLastIndex(({ role }, index) => index < top && role === "user");
    if (event.key === "End") shown.goal = { index: count - 1, toEnd: true };
    else if (event.key === "Home") shown.goTo(0);
    else if (event.key === "ArrowDown" && byPrompt && next >= 0) shown.goTo(next);
    else if (event.key === "ArrowUp" && byPrompt) shown.goTo(Math.max(previous, 0));
    else return;
    event.preventDefault();
  }

  onMount(() => {
    shown.goal ??= placeIn(view.overview) ?? null;
  });

  $effect(() => {
    const goal = shown.goal;
    if (!goal) return;
    shown.goal = null;
    untrack(() => void reach({ ...goal, index: Math.min(goal.index, count - 1) }));
  });
</script>

<svelte:body onkeydown={(event) => event.target === document.body && onkeydown(event)} />

<div bind:this={element}>
  <VList
    bind:this={list}
    data={messages}
    getKey={(index) => index}
    itemSize={USUAL_HEIGHT}
    bufferSize={300}
    onscroll={noteScroll}
    onscrollend={storePlaces}
    onresize={noteVisible}
    {onkeydown}
    id="messages"
    tabindex={0}
    role="group"
    aria-label={t("messages", { n: count })}
  >
    {#snippet children(index)}
      <Message overview={view.overview} {index} message={view.messages.at(index)} {pattern} />
    {/snippet}
  </VList>
  <Outline {turns} />
</div>

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  div :global(#messages) {
    outline-offset: -2px;
  }
</style>
