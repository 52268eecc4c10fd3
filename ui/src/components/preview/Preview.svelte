<script lang="ts">
  import { shown, type View } from "../../state/shown.svelte";
  import Heading from "./Heading.svelte";
  import Messages from "./Messages.svelte";
  import Notes from "./Notes.svelte";
  import Repair from "./Repair.svelte";
  import Switches from "./Switches.svelte";
  import Work from "./Work.svelte";

  const { view }: { view: View } = $props();
</script>

<header>
  <Heading overview={view.overview} />
  <Switches overview={view.overview} />
  {#key view.overview.key}<Work overview={view.overview} />{/key}
</header>
{#key view.overview.key}
  {#if shown.isRepairing}
    <Repair overview={view.overview} />
  {:else}
    <Notes overview={view.overview} />
    <Messages {view} />
  {/if}
{/key}

<style>
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 14px var(--gutter) 10px;
    border-bottom: 1px solid var(--line);
  }
</style>
