<script lang="ts">
  import { untrack } from "svelte";
  import { VList, type VListHandle } from "virtua/svelte";
  import { indexes } from "../../state/pages";
  import { shown, type View } from "../../state/shown.svelte";
  import Heading from "./Heading.svelte";
  import MessageCard from "./MessageCard.svelte";
  import SplitDialog from "./SplitDialog.svelte";
  import Switches from "./Switches.svelte";

  /** How long a message may take to appear once it is scrolled to. */
  const MOST_FRAMES = 30;
  /** Without a guess, the list first lays out as many messages as it has room for lines. */
  const USUAL_HEIGHT = 500;

  const { view }: { view: View } = $props();
  const { key, branch } = $derived(view.overview);
  const search = $derived(view.search);
  const count = $derived(view.overview.ticked.length);
  const messages = $derived(indexes(count));

  let list = $state<VListHandle>();
  let splitting = $state<number | null>(null);
  let hit = 0;

  function noteVisible(): void {
    if (!list) return;
    const top = list.getScrollOffset();
    shown.visible = [list.findItemIndex(top), list.findItemIndex(top + list.getViewportSize())];
  }

  async function goToHit(step: number): Promise<void> {
    hit = (hit + step) % view.overview.hits.length || 0;
    const index = view.overview.hits.at(hit);
    if (index === undefined) return;
    await view.messages.load(index);
    list?.scrollToIndex(index);
    await showMark(index);
  }

  async function showMark(index: number): Promise<void> {
    const card = () => document.querySelector(`[data-index="${index}"]`);
    for (let frame = 0; frame < MOST_FRAMES && !card(); frame++) await new Promise(requestAnimationFrame);
    const [top, mark] = [card(), card()?.querySelector("mark")].map((element) => element?.getBoundingClientRect().top);
    if (!list || top === undefined || mark === undefined) return;
    // While it measures, the list undoes any scrolling but its own.
    list.scrollToIndex(index, { offset: Math.max(0, mark - top - list.getViewportSize() / 2) });
  }

  $effect(() => {
    void [key, branch, search];
    hit = 0;
    untrack(() => void goToHit(0));
  });
</script>

<header>
  <Heading overview={view.overview} />
  <Switches overview={view.overview} {goToHit} />
</header>
{#key `${key} ${branch}`}
  <VList
    bind:this={list}
    data={messages}
    getKey={(index) => index}
    itemSize={USUAL_HEIGHT}
    bufferSize={400}
    onscroll={noteVisible}
    onresize={noteVisible}
    id="messages"
  >
    {#snippet children(index)}
      <MessageCard
        {key}
        {index}
        message={view.messages.at(index)}
        ticked={view.overview.ticked[index] ?? true}
        onsplit={() => (splitting = index)}
      />
    {/snippet}
  </VList>
{/key}
{#if splitting !== null}
  <SplitDialog {key} index={splitting} onclose={() => (splitting = null)} />
{/if}

<style>
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 14px 24px 12px;
  }
</style>
