<script lang="ts">
  import { correct } from "../../actions/editing";
  import type { SegmentView } from "../../backend/types";
  import { copyBlock, saveBlock, type BlockRef } from "../../export";
  import { t } from "../../i18n";
  import { shown } from "../../state/shown.svelte";
  import Dialog from "../common/Dialog.svelte";
  import Content from "./Content.svelte";
  import { draw, isDrawable } from "./drawings";
  import Fold from "./Fold.svelte";
  import { htmlHas, markedText, textOf } from "./marks";
  import Typed from "./Typed.svelte";

  interface Props {
    place: Omit<BlockRef, "text">;
    segment: SegmentView;
    isPrompt: boolean;
    hasBookmark: boolean;
    pattern: string;
    leftOut: boolean;
  }

  /** Code and prompts with more lines than this show only their start. */
  const MOST_LINES = 30;
  const FOLDED_LINES = 12;

  const { place, segment, isPrompt, hasBookmark, pattern, leftOut }: Props = $props();
  const { type, html, label, lines } = $derived(segment);
  const ref = $derived({ ...place, text: () => textOf(html) });
  const hasHit = $derived(htmlHas(html, pattern));
  const isLong = $derived(lines > MOST_LINES && (type === "code" || isPrompt));
  const hasPicture = $derived(type === "image" && html.includes("<img"));
  const source = $derived(type === "code" && isDrawable(label, html) ? textOf(html) : null);

  let showsAll = $derived(hasHit || shown.expandsAll);
  let showsSource = $derived(hasHit);
  let drawing = $state<string | null>(null);
  let enlarged = $state<string | null>(null);
  let body = $state<HTMLElement>();

  $effect(() => {
    drawing = null;
    const drawn = source;
    // What cannot be drawn stays code.
    if (drawn !== null)
      draw(label, drawn).then(
        (url) => drawn === source && (drawing = url),
        () => {},
      );
  });

  const enlarge = (): unknown => (enlarged = body?.querySelector("img")?.src ?? null);
</script>

{#snippet action(name: string, text: string, onclick: () => unknown)}
  <button class="action clipped" title={text} data-act={name} tabindex={type === "text" ? -1 : 0} {onclick}>
    {text}
  </button>
{/snippet}

<Typed {type} label={t(`type.${type}`)} {leftOut} block={place.block} {hasBookmark}>
  <div bind:this={body} class={[type, { isPrompt }]}>
    <div class="tools furniture">
      {#if type === "code"}
        <span class="clipped spacer" {@attach markedText(label, pattern)}></span>
        {#if drawing}
          {@render action("source", t(showsSource ? "drawing" : "source"), () => (showsSource = !showsSource))}
        {/if}
      {/if}
      {#if hasPicture || (drawing && !showsSource)}{@render action("enlarge", t("enlarge"), enlarge)}{/if}
      {@render action("copy-segment", t("copy"), () => copyBlock(ref))}
      {#if type === "code" || type === "table" || hasPicture}
        {@render action("save-segment", t("save"), () => saveBlock(ref))}
      {/if}
      {@render action("bookmark-segment", t(hasBookmark ? "unbookmark" : "bookmark"), () =>
        correct({ kind: "bookmark", index: place.index, block: place.block, bookmarked: !hasBookmark }),
      )}
    </div>
    {#if type === "thinking"}
      <Fold open={hasHit || shown.expandsAll}>
        {#snippet summary()}{label}{/snippet}
        <Content {html} {pattern} />
      </Fold>
    {:else}
      <!-- The keyboard has the Enlarge button. -->
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
      <div onclick={(event) => event.target instanceof HTMLImageElement && enlarge()}>
        {#if drawing && !showsSource}
          <img class="drawing" src={drawing} alt={t("drawing")} />
        {:else}
          {#if isLong && !showsAll}
            <div class="cutShort">
              <Content html={type === "code" ? html.split("\n", FOLDED_LINES).join("\n") : html} {pattern} />
            </div>
          {:else}
            <Content {html} {pattern} isAsked={isLong} />
          {/if}
          {#if isLong}
            <button class="action accent unfold furniture" data-act="unfold" onclick={() => (showsAll = !showsAll)}>
              {showsAll ? t("showLess") : t("showLines", { n: lines })}
            </button>
          {/if}
        {/if}
      </div>
    {/if}
  </div>
</Typed>

{#if enlarged}
  <Dialog title={t(drawing ? "drawing" : "picture")} isWide onclose={() => (enlarged = null)}>
    {#snippet children(close)}
      <img class="enlarged" src={enlarged} alt="" />
      <div class="buttons">
        <button class="button" onclick={close}>{t("close")}</button>
        <button class="button" onclick={() => (close(), copyBlock(ref))}>{t("copy")}</button>
        <button class="button primary" data-act="save-picture" onclick={() => (close(), saveBlock(ref))}>
          {t("save")}
        </button>
      </div>
    {/snippet}
  </Dialog>
{/if}

<style>
  .text {
    font-size: 14.5px;
  }
  .text.isPrompt {
    padding: 9px 14px;
    border-radius: 10px;
    background: var(--bubble);
  }
  .thinking {
    color: var(--quiet);
  }
  .code {
    border-radius: 8px;
    background: var(--well);
  }
  .tools {
    display: flex;
    align-items: center;
    color: var(--quiet);
    font-size: 12px;
  }
  .code .tools {
    position: relative;
    margin-bottom: -8px;
    padding: 3px 6px 0 11px;
  }
  /* In the margin, where they cover no words. */
  :not(.code) > .tools {
    position: absolute;
    top: 0;
    right: 100%;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    width: calc(64px + var(--gutter));
    max-width: 96px;
    z-index: 1;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--card);
  }
  :global(.block:not(:hover)) :not(.code) > .tools:not(:focus-within) {
    opacity: 0;
    pointer-events: none;
  }
  /* A prompt's text is usually the whole message, which has a Copy of its own. */
  .text.isPrompt > .tools {
    display: none;
  }
  .cutShort {
    max-height: 22em;
    overflow: hidden;
  }
  .unfold {
    margin: 2px 5px 4px;
  }
  .image :global(img),
  .drawing {
    cursor: zoom-in;
  }
  /* A drawing expects a white background. */
  .drawing,
  .enlarged {
    display: block;
    width: 100%;
    border-radius: 6px;
    background: #fff;
  }
  .drawing {
    width: calc(100% - 16px);
    max-height: 32em;
    margin: 10px 8px 0;
    padding: 8px;
    object-fit: scale-down;
  }
  .code:has(.drawing) {
    padding-bottom: 8px;
  }
  .enlarged {
    height: calc(100vh - 190px);
    object-fit: contain;
  }
</style>
