<!-- Something about all chats that are listed, in the place of one chat. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";

  const { title, actions, children }: { title: string; actions?: Snippet; children: Snippet } = $props();
</script>

<header>
  <h2 class="clipped">{title}</h2>
  <small class="clipped spacer">{t("chats", { n: library.keys.length })}</small>
  {#if library.keys.length < (library.summary?.[library.query.shelf] ?? 0)}
    <button class="action accent" data-act="whole-shelf" onclick={() => library.showAll()}>{t("resetFilters")}</button>
  {/if}
  {@render actions?.()}
  <button class="button small" data-act="done" onclick={() => (layout.view = "chat")}>{t("close")}</button>
</header>
<div>{@render children()}</div>

<style>
  header {
    display: flex;
    gap: 8px;
    align-items: baseline;
    padding: 14px var(--gutter) 10px;
    border-bottom: 1px solid var(--line);
  }
  h2 {
    font-size: 19px;
    font-weight: 600;
  }
  small {
    color: var(--quiet);
    font-size: 12.5px;
  }
  div {
    padding: 0 var(--gutter) 24px;
    overflow: auto;
  }
</style>
