<script lang="ts">
  import { correct, showBranch, tickMessage } from "../../actions/editing";
  import type { MessageView, Overview } from "../../backend/types";
  import { copy } from "../../export";
  import { date, speakerName, t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu from "../common/Menu.svelte";
  import { contextMenu } from "../common/menu.svelte";
  import Attachment from "./Attachment.svelte";
  import { messageActions, messageFiles, selectionActions } from "./menus";
  import SegmentBlock from "./SegmentBlock.svelte";
  import Steps from "./Steps.svelte";

  interface Props {
    overview: Overview;
    index: number;
    /** Absent until it is loaded. */
    message: MessageView | undefined;
    /** What to mark. */
    pattern: string;
  }

  /** The list is virtual by message, so one with thousands of blocks comes in steps. */
  const BLOCKS_A_STEP = 100;

  const { overview, index, message, pattern }: Props = $props();
  const { key, siteName } = $derived(overview);
  const name = $derived(t("message", { index: index + 1 }));
  const ticked = $derived(overview.turns[index]?.ticked ?? true);
  const isPrivate = $derived(overview.turns[index]?.private ?? false);
  const bookmarks = $derived(overview.turns[index]?.bookmarks ?? []);
  const { dropped, withPrivate, role: onlyRole } = $derived(choices.switches);
  const firstHit = $derived(shown.hits.turns.indexOf(index));
  /** Which of its own hits is the current one. */
  const nth = $derived(shown.hit !== null && shown.hits.turns[shown.hit] === index ? shown.hit - firstHit : null);
  let blocksAsked = $state(BLOCKS_A_STEP);
  const blocksShown = $derived(nth === null && !shown.call && bookmarks.length === 0 ? blocksAsked : Infinity);

  function time(createdAt: string): string {
    const isFirstDay = overview.createdAt !== null && date(createdAt, "long") === date(overview.createdAt, "long");
    return date(createdAt, isFirstDay ? "time" : "dayAndTime");
  }

  /** Marks come and go as blocks are folded and unfolded. */
  function pointOutHit(article: HTMLElement): () => void {
    const current = nth;
    const point = (): void =>
      article
        .querySelectorAll("[data-hit]")
        .forEach((mark, place) => mark.classList.toggle("current", place === current));
    const observer = new MutationObserver(point);
    if (current !== null) observer.observe(article, { childList: true, subtree: true });
    point();
    return () => observer.disconnect();
  }
</script>

{#snippet branch(end: number | undefined, label: "previousBranch" | "nextBranch", arrow: string)}
  <button
    class="action"
    data-act={label}
    aria-label={t(label)}
    disabled={end === undefined}
    onclick={() => end !== undefined && showBranch(end)}
  >
    {arrow}
  </button>
{/snippet}

{#if message}
  {const { role, createdAt, model, fork, blocks } = $derived(message)}
  {const leftOut = $derived(!ticked || (isPrivate && !withPrivate) || (onlyRole !== null && role !== onlyRole))}
  <article
    data-role={role}
    data-index={index}
    class={{ leftOut }}
    aria-label={name}
    oncontextmenu={(event) => contextMenu.open(event, selectionActions(event) ?? messageActions(key, index, message))}
    {@attach pointOutHit}
  >
    <header class="furniture">
      <input
        type="checkbox"
        aria-label={t("tick", { name })}
        checked={ticked}
        onclick={(event) => tickMessage(index, event.currentTarget.checked, event.shiftKey)}
      />
      <strong>{speakerName(role, siteName)}</strong>
      <small class="clipped">
        {[`#${index + 1}`, createdAt && time(createdAt), model].filter(Boolean).join(" · ")}
      </small>
      {#if isPrivate}
        <button
          class="mark"
          data-private
          title={t("unmarkPrivate")}
          onclick={() => correct({ kind: "private", first: index, last: index, private: false })}
        >
          {t("private")}
        </button>
      {/if}
      {#if bookmarks.includes(null)}<span class="flag" role="img" aria-label={t("bookmarks")}>⚑</span>{/if}
      {#if fork}
        <span class="fork" role="group" aria-label={t("branchOf", { number: fork.place + 1, n: fork.ends.length })}>
          {@render branch(fork.ends[fork.place - 1], "previousBranch", "‹")}
          <small data-fork>{fork.place + 1}/{fork.ends.length}</small>
          {@render branch(fork.ends[fork.place + 1], "nextBranch", "›")}
        </span>
      {/if}
      <span class="spacer"></span>
      <!-- The last menu has all of these, so that Tab need stop only there. -->
      <span class="actions">
        <button
          class="action"
          tabindex="-1"
          data-act="copy"
          onclick={() => copy({ of: "message", key, index }, "formatted")}
        >
          {t("copy")}
        </button>
        <Menu name="export" tabindex={-1} label={t("exportFile")} items={() => messageFiles(key, index, message)} />
        <Menu
          name="message"
          look="action"
          label={t("actions")}
          text="⋯"
          items={() => messageActions(key, index, message, true)}
        />
      </span>
    </header>
    <div class="blocks">
      {#each blocks.slice(0, blocksShown) as block, number (number)}
        {#if block.block === "segment"}
          <SegmentBlock
            place={{ key, index, block: number }}
            segment={block}
            hasBookmark={bookmarks.includes(number)}
            isPrompt={role === "user"}
            {pattern}
            leftOut={leftOut || dropped.includes(block.type)}
          />
        {:else if block.block === "attachment"}
          <Attachment name={block.name} html={block.html} {pattern} leftOut={leftOut || dropped.includes("text")} />
        {:else}
          <Steps {key} steps={block.steps} pattern={firstHit < 0 ? "" : pattern} {leftOut} />
        {/if}
      {/each}
    </div>
    {#if blocks.length > blocksShown}
      <button class="action accent furniture" onclick={() => (blocksAsked += BLOCKS_A_STEP)}>
        {t("showMore", { n: blocks.length - blocksShown })}
      </button>
    {/if}
  </article>
{:else}
  <div class="awaited"></div>
{/if}

<style>
  article {
    max-width: 1040px;
    margin: 0 auto;
    padding: 10px max(var(--gutter), 34px) 6px var(--gutter);
  }
  .awaited {
    height: 240px;
  }
  header {
    display: flex;
    align-items: center;
    margin-right: -6px;
  }
  strong {
    margin: 0 8px;
    font-weight: 600;
    white-space: nowrap;
  }
  .leftOut strong {
    color: var(--quiet);
    text-decoration: line-through;
  }
  small {
    color: var(--quiet);
    font-size: 12px;
  }
  .mark {
    margin-left: 8px;
    padding: 1px 8px;
    border-radius: 20px;
    background: var(--danger-tint);
    color: var(--danger);
    font-size: 12px;
  }
  .flag {
    margin-left: 8px;
    color: var(--image);
  }
  .fork,
  .actions {
    display: flex;
    align-items: center;
    margin-left: 4px;
  }
  article:not(:hover, :focus-within) .actions {
    opacity: 0;
  }
  .blocks {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin-top: 4px;
  }
</style>
