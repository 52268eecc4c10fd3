<script lang="ts" module>
  let request = 0;
</script>

<script lang="ts">
  import { VList, type VListHandle } from "virtua/svelte";
  import { backend } from "../../backend";
  import type { Choices, JsonLine, JsonSize, Overview } from "../../backend/types";
  import { copyShown } from "../../export";
  import { size, t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import { indexes, Pages } from "../../state/pages";

  const LINES_A_BLOCK = 20;
  const BLOCK_HEIGHT = 600;
  const WAIT_MS = 40;
  /** Indentation, a key, a string value and the rest: only to colour a line. */
  const PARTS = /^( *)("\w+"(?=:))?(: )?(".*?(?=,?$))?(.*)$/s;

  const { overview }: { overview: Overview } = $props();
  let json = $state.raw<(JsonSize & { key: number; blocks: Pages<JsonLine[]> }) | null>(null);
  let list = $state<VListHandle>();
  let topBlock = 0;
  const blocks = $derived(indexes(Math.ceil((json?.lines ?? 0) / LINES_A_BLOCK)));

  async function prepare(key: number, chosen: Choices): Promise<void> {
    const mine = ++request;
    const prepared = await backend.prepareJson(mine, key, chosen);
    const pages = new Pages(1, async (block) => [await backend.jsonLines(block * LINES_A_BLOCK, LINES_A_BLOCK)]);
    if (key !== json?.key) topBlock = 0;
    await pages.load(topBlock, topBlock + 1);
    if (mine === request) json = { ...prepared, key, blocks: pages };
  }

  $effect(() => {
    const [key, chosen] = [overview.key, choices.current];
    // The chat itself is drawn first, and one that the arrow keys only pass is not prepared at all.
    const timer = setTimeout(() => prepare(key, chosen), WAIT_MS);
    return () => clearTimeout(timer);
  });
</script>

<header>
  <span class="clipped spacer">{t("willBeSaved")}</span>
  {#if json && json.bytes > 0}
    <small>{size(json.bytes)}</small>
    <button class="action" data-act="copy-json" onclick={() => copyShown("json")}>{t("copy")}</button>
  {/if}
</header>
<div id="json">
  {#if json?.bytes === 0}
    <p>{t("nothingChosen")}</p>
  {:else if json}
    {#key json.key}
      <VList
        bind:this={list}
        data={blocks}
        itemSize={BLOCK_HEIGHT}
        tabindex={0}
        role="group"
        aria-label={t("willBeSaved")}
        onscroll={(offset) => (topBlock = list?.findItemIndex(offset) ?? 0)}
      >
        {#snippet children(block)}
          {#each json?.blocks.at(block) ?? [] as { text, clipped }, line (line)}
            {const [, indent = "", key, colon, value, rest] = $derived(PARTS.exec(text) ?? [])}
            <code style:--indent="{indent.length}ch">
              <b>{key}</b>{colon}<i>{value}</i>{rest}{#if clipped}<small>
                  … {t("clipped", { size: size(clipped) })}
                </small>{/if}
            </code>
          {:else}
            <div style:height="{BLOCK_HEIGHT}px"></div>
          {/each}
        {/snippet}
      </VList>
    {/key}
  {/if}
</div>

<style>
  header {
    display: flex;
    flex: none;
    gap: 4px;
    align-items: center;
    height: 23px;
    margin-right: -6px;
  }
  header,
  small,
  p {
    color: var(--quiet);
    font: 12px var(--sans);
  }
  p {
    padding: 8px 14px;
  }
  #json {
    flex: 1;
    padding: 8px 0;
    border-radius: 8px;
    background: var(--side);
    min-height: 0;
  }
  #json :global([tabindex]) {
    outline-offset: -2px;
  }
  code {
    display: block;
    padding: 0 10px 0 calc(10px + var(--indent) + 2ch);
    font: 11.5px/1.6 var(--mono);
    font-variant-ligatures: none;
    text-indent: -2ch;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  b {
    color: var(--code);
    font-weight: normal;
  }
  i {
    color: var(--accent);
    font-style: normal;
  }
</style>
