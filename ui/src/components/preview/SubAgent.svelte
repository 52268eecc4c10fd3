<!-- The chat of a sub-agent, inside the call that started it. -->
<script lang="ts">
  import { backend } from "../../backend";
  import type { Key, Spot } from "../../backend/types";
  import { t } from "../../i18n";
  import { shown } from "../../state/shown.svelte";
  import Content from "./Content.svelte";
  import Steps from "./Steps.svelte";

  /** The rest is in its own view, whose list is virtual. */
  const MOST_MESSAGES = 20;

  const { key, at, pattern }: { key: Key; at: Spot; pattern: string } = $props();
</script>

{#await backend.subAgent(key, at) then found}
  {#if found}
    <section data-sub-agent>
      <button class="action accent clipped furniture" onclick={() => shown.show(found.key)}>
        {t("subAgent")}: {found.name} ›
      </button>
      {#await backend.messages(found.key, 0, MOST_MESSAGES) then messages}
        {#each messages.flatMap(({ blocks }) => blocks) as block (block)}
          {#if block.block === "steps"}
            <Steps key={found.key} steps={block.steps} pattern="" leftOut={false} />
          {:else if block.block === "segment" && block.type !== "thinking"}
            <Content html={block.html} {pattern} />
          {/if}
        {/each}
      {/await}
    </section>
  {/if}
{/await}

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding-left: 10px;
    border-left: 2px solid var(--accent);
  }
  button {
    text-align: start;
  }
</style>
