<!-- The chats that a save of the ticked ones takes. -->
<script lang="ts">
  import { star } from "../../actions/editing";
  import { backend } from "../../backend";
  import type { Row } from "../../backend/types";
  import { chatName, t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";
  import { takeUnlessStale } from "../common/latest";

  const MOST_NAMED = 50;

  let rows = $state.raw<Row[]>([]);
  const hidden = $derived(library.ticked.size - library.tickedInList.length);

  $effect(() => {
    const named = [...library.ticked].slice(0, MOST_NAMED);
    return takeUnlessStale(backend.rows(named, ""), (loaded) => (rows = loaded.filter((row) => row !== null)));
  });
</script>

<header>
  <span class="clipped">{t("tickedWillBeSaved")}</span>
  <button class="action" data-act="untick-all" onclick={() => library.tick([...library.ticked], false)}>
    {t("tickNone")}
  </button>
</header>
{#if hidden > 0}<p class="notice">{t("hiddenTicks", { n: hidden })}</p>{/if}
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<ul tabindex="0" aria-label={t("tickedWillBeSaved")}>
  {#each rows as row (row.key)}<li class="clipped" dir="auto">{chatName(row)}</li>{/each}
  {#if library.ticked.size > MOST_NAMED}<li>{t("andMore", { n: library.ticked.size - MOST_NAMED })}</li>{/if}
</ul>
<div>
  <button class="button small" data-act="star-ticked" onclick={() => star([...library.ticked], true)}>
    {t("star")}
  </button>
  <button class="button small" data-act="tag-ticked" onclick={() => (layout.tagging = [...library.ticked])}>
    {t("tags")}…
  </button>
</div>

<style>
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-right: -6px;
    color: var(--quiet);
    font-size: 12px;
  }
  ul {
    flex: 1;
    padding: 8px 12px;
    overflow: auto;
    border-radius: 8px;
    background: var(--side);
    font-size: 13px;
    line-height: 1.8;
    list-style: none;
  }
</style>
