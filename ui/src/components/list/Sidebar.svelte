<script lang="ts">
  import { keep } from "../../actions/keeping";
  import type { Sort, Summary } from "../../backend/types";
  import { number, t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu from "../common/Menu.svelte";
  import type { MenuItem } from "../common/menu.svelte";
  import Tabs from "../common/Tabs.svelte";
  import Filters from "./Filters.svelte";
  import Rows from "./Rows.svelte";

  const SORTS: Sort[] = ["best", "newest", "oldest", "title", "longest"];

  const { summary }: { summary: Summary } = $props();
  let rows = $state<Rows>();

  const { query, keys, matches, list } = $derived(library);
  const isSearching = $derived(query.search.trim() !== "");
  const sort = $derived(query.sort === "best" && !isSearching ? "newest" : query.sort);
  const searchLabel = $derived(t("search", { n: summary[query.shelf] }));
  const allTicked = $derived(matches.length > 0 && matches.every((key) => library.ticked.has(key)));
  const shelves = $derived(
    (["open", "kept"] as const).map((id) => ({ id, label: `${t(`shelf.${id}`)} ${number(summary[id])}` })),
  );

  function sorts(): MenuItem[] {
    return SORTS.filter((id) => isSearching || id !== "best").map((id) => ({
      id,
      label: t(`sort.${id}`),
      chosen: id === sort,
      // Without a search, "best" sorts as "newest" does, and it makes the next search ranked.
      act: () => library.ask({ sort: id === "newest" && !isSearching ? "best" : id }),
    }));
  }

  async function onSearchKey(event: KeyboardEvent): Promise<void> {
    if (event.isComposing || !["ArrowDown", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return library.ask({ search: "" });
    await library.settled();
    layout.focusOnChat();
    if (event.key === "ArrowDown") {
      // Another chat opens at its first hit by itself.
      if (shown.key === keys[0] && shown.hit === null) shown.step(1);
      await rows?.goTo(0);
    } else if (shown.hits.turns.length > 0 && keys.some((key) => key === shown.key))
      shown.step(event.shiftKey ? -1 : 1);
    else if (keys[0] !== undefined) await shown.show(keys[0]);
  }

  function tickAll(): void {
    library.tick(allTicked ? [...library.ticked] : matches, !allTicked);
    layout.prefersTicked = true;
  }
</script>

<!-- The benchmark reads `data-listed` to know when a search has its answer. -->
<nav aria-label={t("conversations")} data-pane="[type=search]" data-listed={list?.query.search}>
  <div class="top">
    <Tabs tabs={shelves} current={query.shelf} onchange={(shelf) => library.switchShelf(shelf)} />
    <div role="search">
      <input
        class="field"
        type="search"
        spellcheck="false"
        autocomplete="off"
        aria-label={searchLabel}
        placeholder={searchLabel}
        value={query.search}
        oninput={(event) => library.ask({ search: event.currentTarget.value })}
        onkeydown={onSearchKey}
      />
    </div>
    <div class="line">
      <Menu name="sort" label="{t('sort')}: {t(`sort.${sort}`)}" text={t(`sort.${sort}`)} items={sorts} />
      <Filters />
      <span class="spacer"></span>
      <span class="clipped" role="status">{t("chats", { n: matches.length })}</span>
      <button class="action accent" data-act="tick-all" disabled={matches.length === 0} onclick={tickAll}>
        {t(allTicked ? "tickNone" : "tickAll")}
      </button>
    </div>
    {#if list?.near.length}<small data-near-count>{t("nearMatches", { n: list.near.length })}</small>{/if}
  </div>
  {#if list && keys.length > 0}
    <!-- Another search or order starts at the top. -->
    {#key list.query}<Rows bind:this={rows} {list} />{/key}
  {:else if summary[query.shelf] === 0}
    <p class="empty">{t(`shelf.${query.shelf}.empty`)}</p>
  {:else}
    <p class="empty">
      {t("noMatch")}
      <button class="action accent" data-act="show-all" onclick={() => library.showAll()}>{t("resetFilters")}</button>
    </p>
  {/if}
  <div class="views">
    {#each ["bookmarks", "charts"] as const as view (view)}
      <button
        class="action"
        data-view={view}
        aria-pressed={layout.view === view}
        onclick={() => (layout.view = layout.view === view ? "chat" : view)}
      >
        {t(view)}
      </button>
    {/each}
  </div>
  {#if summary.open > 0 && !summary.isAllKept && query.shelf === "open"}
    <div class="keep">
      <small>{t("notKept")}</small>
      <button class="button" data-act="keep" onclick={() => keep(null)}>{t("keep")}</button>
    </div>
  {/if}
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    width: var(--list-width);
    border-right: 1px solid var(--line);
    background: var(--side);
  }
  .top {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 10px 10px 4px;
  }
  .line {
    display: flex;
    align-items: center;
    margin: -2px -2px 0;
    color: var(--quiet);
    font-size: 12px;
  }
  .empty {
    display: grid;
    flex: 1;
    gap: 6px;
    place-content: start center;
    padding: 24px 20px;
    color: var(--quiet);
    text-align: center;
  }
  .views {
    display: flex;
    gap: 4px;
    padding: 4px 8px;
    border-top: 1px solid var(--line);
  }
  [aria-pressed="true"] {
    background: var(--tint);
    color: var(--accent);
  }
  [data-near-count] {
    margin: -4px 4px 0;
  }
  .keep {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 8px;
    align-items: center;
    justify-content: space-between;
    padding: 8px 10px 8px 14px;
    border-top: 1px solid var(--line);
    font-size: 12.5px;
  }
  small {
    color: var(--quiet);
    font-size: 12px;
  }
</style>
