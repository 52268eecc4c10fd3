<script lang="ts">
  import { tick, untrack } from "svelte";
  import { VList, type VListHandle } from "virtua/svelte";
  import { t } from "../../i18n";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import ConversationRow from "./ConversationRow.svelte";
  import Filters from "./Filters.svelte";

  const ROW_HEIGHT = 58;
  let list = $state<VListHandle>();
  let element: HTMLElement;

  const current = $derived(library.keys.indexOf(shown.key ?? -1));

  // Another conversation or another query brings the chosen row into view; more rows of a long read do not.
  $effect(() => {
    void [shown.key, library.query];
    untrack(() => current >= 0 && list?.scrollToIndex(current, { align: "nearest" }));
  });

  function noteVisible(offset: number): void {
    library.visible = [offset, offset + element.offsetHeight].map((y) => Math.floor(y / ROW_HEIGHT)) as [
      number,
      number,
    ];
  }

  async function move(event: KeyboardEvent): Promise<void> {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };
    const step = (steps as Record<string, number>)[event.key];
    const key = step && library.keys[Math.max(0, Math.min(library.keys.length - 1, current + step))];
    if (!key) return;
    event.preventDefault();
    void shown.show(key, library.query.search);
    await tick();
    element.querySelector<HTMLElement>("[aria-current=true]")?.focus({ preventScroll: true });
  }
</script>

<nav bind:this={element} aria-label={t("conversations")}>
  <Filters />
  {#if library.keys.length === 0}
    <p>
      {t("noMatch")}
      <button class="action accent" onclick={() => library.resetFilters()}>{t("resetFilters")}</button>
    </p>
  {:else}
    <VList
      bind:this={list}
      data={library.keys}
      getKey={(key) => key}
      itemSize={ROW_HEIGHT}
      keepMounted={current < 0 ? [] : [current]}
      onscroll={noteVisible}
    >
      {#snippet children(key, index)}
        <ConversationRow {key} row={library.list?.rows.at(index)} onkeydown={move} />
      {/snippet}
    </VList>
  {/if}
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    grid-area: list;
    min-height: 0;
    border-right: 1px solid var(--line);
    background: var(--side);
  }
  p {
    display: grid;
    gap: 6px;
    justify-items: center;
    padding: 24px 12px;
    color: var(--quiet);
  }
</style>
