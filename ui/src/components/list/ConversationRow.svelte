<script lang="ts">
  import type { Row } from "../../backend/types";
  import { day, t } from "../../i18n";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";

  interface Props {
    key: number;
    /** Absent until it has come. */
    row: Row | undefined;
    onkeydown: (event: KeyboardEvent) => void;
  }

  const { key, row, onkeydown }: Props = $props();
  const isShown = $derived(shown.key === key);
  const name = $derived(row ? row.title || row.opening || t("untitled") : "…");

  const facts = $derived.by(() => {
    if (!row) return "";
    const holds = (["code", "table", "image"] as const).map((type) => {
      const n = row.counts[type];
      return n && t(`count.${type}`, { n });
    });
    const all = [row.createdAt && day(row.createdAt), t("messages", { n: row.messages }), ...holds];
    return all.filter(Boolean).join(" · ");
  });
</script>

<!-- Only the shown row is a stop for Tab; the arrow keys reach the others. -->
<div class={["row", { shown: isShown }]} data-row={row?.key}>
  <input
    type="checkbox"
    tabindex={isShown ? 0 : -1}
    aria-label={t("tick", { name })}
    checked={library.ticked.has(key)}
    onchange={(event) => library.tick([key], event.currentTarget.checked)}
  />
  <button
    tabindex={isShown ? 0 : -1}
    aria-current={isShown}
    title="{name}&#10;{facts}"
    onclick={() => shown.show(key, library.query.search)}
    {onkeydown}
  >
    <span class={["clipped", { untitled: !row?.title }]} dir="auto">{name}</span>
    <small class="clipped">{facts}</small>
  </button>
</div>

<style>
  .row {
    display: flex;
    height: 58px;
    margin: 0 8px;
    border: 1px solid transparent;
    border-radius: 8px;
  }
  .row:hover {
    background: color-mix(in srgb, var(--card) 55%, transparent);
  }
  .row.shown {
    border-color: var(--line);
    background: var(--card);
  }
  input {
    margin: 11px 2px 0 9px;
  }
  button {
    display: grid;
    flex: 1;
    gap: 2px;
    align-content: start;
    min-width: 0;
    padding: 9px 8px 0 6px;
    outline-offset: -2px;
    text-align: left;
  }
  span {
    font-weight: 500;
  }
  .untitled {
    font-style: italic;
    font-weight: normal;
  }
  small {
    color: var(--quiet);
    font-size: 12px;
  }
</style>
