<!-- The prompts of a chat: a dash for each near the place on screen, and a list of all. -->
<script lang="ts">
  import type { TurnMark } from "../../backend/types";
  import { t } from "../../i18n";
  import { shown } from "../../state/shown.svelte";
  import Menu from "../common/Menu.svelte";
  import type { MenuItem } from "../common/menu.svelte";

  const MOST_DASHES = 24;
  const MOST_LISTED = 500;

  const { turns }: { turns: TurnMark[] } = $props();
  const prompts = $derived(turns.flatMap(({ prompt }, index) => (prompt === null ? [] : [{ prompt, index }])));
  const current = $derived(
    Math.max(
      prompts.findLastIndex(({ index }) => index <= shown.visible[0]),
      0,
    ),
  );

  function around(most: number): typeof prompts {
    const first = Math.max(0, Math.min(current - most / 2, prompts.length - most));
    return prompts.slice(first, first + most);
  }

  function items(): MenuItem[] {
    return around(MOST_LISTED).map(({ prompt, index }) => ({
      id: String(index),
      label: `${index + 1}. ${prompt}`,
      chosen: index === prompts[current]?.index,
      act: () => shown.goTo(index),
    }));
  }
</script>

{#if prompts.length > 1}
  <div>
    <Menu name="outline" look="action" label={t("outline")} text="☰" {items} />
    {#each around(MOST_DASHES) as { prompt, index } (index)}
      <button
        class="dash"
        tabindex="-1"
        title={prompt}
        aria-label={t("message", { index: index + 1 })}
        aria-current={index === prompts[current]?.index}
        onclick={() => shown.goTo(index)}
      ></button>
    {/each}
  </div>
{/if}

<style>
  div {
    position: absolute;
    top: 50%;
    right: 16px;
    display: grid;
    justify-items: end;
    translate: 0 -50%;
  }
  .dash {
    width: 22px;
    height: 11px;
    padding: 4px 5px 5px 6px;
    border-radius: 0;
    background: color-mix(in srgb, var(--edge) 55%, var(--card)) content-box;
  }
  .dash:hover,
  [aria-current="true"] {
    padding-left: 0;
    background-color: var(--accent);
  }
</style>
