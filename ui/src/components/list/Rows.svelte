<script lang="ts">
  import { tick } from "svelte";
  import { VList, type VListHandle } from "virtua/svelte";
  import { remove } from "../../actions/keeping";
  import type { Month } from "../../backend/types";
  import { date, t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { library, type Listed } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import ChatRow from "./ChatRow.svelte";

  const STEPS: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 10,
    PageUp: -10,
    End: Infinity,
    Home: -Infinity,
  };

  const { list }: { list: Listed } = $props();
  let handle = $state<VListHandle>();
  let element: HTMLElement;

  const rowHeight = $derived(list.near.length > 0 ? 88 : list.query.search.trim() ? 72 : 54);
  const current = $derived(list.keys.findIndex((key) => key === shown.key));
  /** By the place of the first chat. A list in which no chat has a date needs no heading. */
  const months = $derived(
    new Map(list.months.some(({ month }) => month) ? list.months.map((month) => [month.start, month]) : []),
  );

  $effect(() => {
    if (!library.revealsShown || !handle) return;
    library.revealsShown = false;
    if (current > 0) handle.scrollToIndex(current, { align: "center" });
  });

  function heading({ month }: Month): string {
    return month ? date(new Date(month[0], month[1] - 1), "fullMonth") : t("noDate");
  }

  function noteVisible(offset: number): void {
    if (handle) library.visible = [handle.findItemIndex(offset), handle.findItemIndex(offset + element.offsetHeight)];
  }

  /** Shows the chat at a place in the list, and gives its row the keyboard. */
  export async function goTo(place: number): Promise<void> {
    const index = Math.max(0, Math.min(list.keys.length - 1, place));
    layout.view = "chat";
    void shown.show(list.keys[index] ?? null);
    await tick();
    handle?.scrollToIndex(index, { align: "nearest" });
    element.querySelector<HTMLElement>("[aria-current=true]")?.focus({ preventScroll: true });
  }

  function onkeydown(event: KeyboardEvent, index: number): void {
    const [key, step] = [list.keys[index], STEPS[event.key]];
    if (key === undefined) return;
    if (step) void goTo(index + step);
    else if (event.key === "Delete") void remove(library.withTicked(key));
    else if (event.key === " ") {
      library.toggle(key, event.shiftKey);
      layout.prefersTicked = true;
    } else return;
    event.preventDefault();
  }
</script>

<div bind:this={element} id="rows" style:--row-height="{rowHeight}px">
  <VList
    bind:this={handle}
    data={list.keys}
    getKey={(key) => key}
    itemSize={rowHeight}
    bufferSize={100}
    keepMounted={[Math.max(current, 0)]}
    onscroll={noteVisible}
  >
    {#snippet children(key, index)}
      {const month = $derived(months.get(index))}
      {#if month}<h2>{heading(month)}</h2>{/if}
      <ChatRow
        {key}
        row={list.rows.at(index)}
        isUnderMonth={months.size > 0}
        isTabStop={index === Math.max(current, 0)}
        onkeydown={(event) => onkeydown(event, index)}
      />
    {/snippet}
  </VList>
</div>

<style>
  div {
    flex: 1;
    min-height: 0;
  }
  h2 {
    padding: 8px 18px 3px;
    color: var(--quiet);
    font-size: 11.5px;
    font-weight: 600;
  }
</style>
