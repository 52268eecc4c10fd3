<script lang="ts">
  import type { MessageView } from "../../backend/types";
  import { copyMessage, save } from "../../export";
  import { outputName, outputs, suits } from "../../export/formats";
  import { day, t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu, { type MenuItem } from "../common/Menu.svelte";
  import { correct } from "./correct";
  import SegmentBlock from "./SegmentBlock.svelte";

  interface Props {
    key: number;
    index: number;
    /** Absent until it has come. */
    message: MessageView | undefined;
    ticked: boolean;
    onsplit: () => void;
  }

  /** The list is virtual by message, so one with thousands of segments comes in steps. */
  const SEGMENTS_A_STEP = 100;

  const { key, index, message, ticked, onsplit }: Props = $props();
  let segmentsShown = $state(SEGMENTS_A_STEP);
  const name = $derived(t("message", { index }));

  function files(): MenuItem[] {
    const has = (type: string) => message?.segments.some((segment) => segment.type === type) ?? false;
    const offered = outputs().filter((output) => suits(output, has));
    return offered.map((id) => ({ id, label: outputName(id), act: () => save({ of: "message", key, index }, id) }));
  }

  function corrections(): MenuItem[] {
    const merge = { id: "merge", label: t("merge"), act: () => correct({ kind: "merge", index }) };
    return [
      { id: "role", label: t("switchRole"), act: () => correct({ kind: "switchRole", index }) },
      ...(index > 0 ? [merge] : []),
      { id: "split", label: t("split"), act: onsplit },
    ];
  }
</script>

<div class="slot">
  {#if message}
    {const leftOut = $derived(!ticked || (choices.answersOnly && message.role === "user"))}
    <article data-role={message.role} data-index={index} class={{ leftOut }} aria-label={name}>
      <header>
        <input
          type="checkbox"
          aria-label={t("tick", { name })}
          checked={ticked}
          onchange={(event) => shown.edit({ action: "tick", index, ticked: event.currentTarget.checked })}
        />
        <strong>{t(`role.${message.role}`)}</strong>
        <small class="clipped">
          {[String(index), message.model, choices.settings.details && message.createdAt && day(message.createdAt)]
            .filter(Boolean)
            .join(" · ")}
        </small>
        <span class="spacer"></span>
        <button class="action" data-act="copy" onclick={() => copyMessage(key, index)}>{t("copy")}</button>
        <Menu name="export" label={t("exportFile")} items={files} />
        <Menu name="correct" look="action" label={t("correct")} text="⋯" items={corrections} />
      </header>
      {#each message.segments.slice(0, segmentsShown) as segment, number (number)}
        <SegmentBlock {key} {index} {number} {segment} leftOut={leftOut || choices.dropped.includes(segment.type)} />
      {/each}
      {#if message.segments.length > segmentsShown}
        <button class="action accent" onclick={() => (segmentsShown += SEGMENTS_A_STEP)}>
          {t("showMore", { n: message.segments.length - segmentsShown })}
        </button>
      {/if}
    </article>
  {:else}
    <div class="awaited"></div>
  {/if}
</div>

<style>
  .slot {
    padding: 0 24px 10px;
  }
  article,
  .awaited {
    padding: 8px 10px 12px 14px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
  }
  .awaited {
    height: 240px;
  }
  [data-role="user"] {
    background: var(--prompt);
  }
  article.leftOut {
    border-style: dashed;
    background: none;
  }
  .leftOut strong {
    color: var(--quiet);
    text-decoration: line-through;
  }
  header {
    display: flex;
    align-items: center;
  }
  strong {
    margin: 0 8px;
    font-weight: 600;
    white-space: nowrap;
  }
  small {
    color: var(--quiet);
    font-size: 12.5px;
  }
</style>
