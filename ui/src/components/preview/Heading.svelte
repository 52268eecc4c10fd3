<script lang="ts">
  import { redo, star, swapAllRoles, undo } from "../../actions/editing";
  import { keep, remove, removeLabel } from "../../actions/keeping";
  import type { Overview } from "../../backend/types";
  import { copyShown, handOver } from "../../export";
  import { date, serviceName, t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu from "../common/Menu.svelte";
  import type { MenuItems } from "../common/menu.svelte";
  import DescribeDialog from "./DescribeDialog.svelte";
  import { markedText, patternSource } from "./marks";

  const { overview }: { overview: Overview } = $props();
  let describing = $state(false);

  const { key, title, project, createdAt, tokens, turns, url, starred } = $derived(overview);
  const hits = $derived(shown.hits.turns.length);
  const facts = $derived([
    serviceName(overview),
    project.split(/[\\/]/).findLast(Boolean),
    createdAt && date(createdAt, "long"),
    t("messages", { n: turns.length }),
    tokens > 0 && t("tokens", { n: tokens }),
  ]);

  function copies(): MenuItems {
    const styles = ["formatted", "markdown", "json"] as const;
    return [
      ...styles.map((id) => ({ id, label: t(`copyAs.${id}`), act: () => copyShown(id) })),
      { id: "handover", label: t("handover"), startsGroup: true, act: () => handOver(key) },
    ];
  }

  function actions(): MenuItems {
    return [
      {
        id: "expand",
        label: t(shown.expandsAll ? "foldAll" : "expandAll"),
        act: () => (shown.expandsAll = !shown.expandsAll),
      },
      { id: "tags", label: `${t("tags")}…`, act: () => (layout.tagging = [key]) },
      { id: "describe", label: t("describe"), startsGroup: true, act: () => (describing = true) },
      { id: "repair", label: t("repair"), act: () => (shown.isRepairing = true) },
      { id: "swap", label: t("swapRoles"), act: swapAllRoles },
      library.undoable !== null && { id: "undo", label: t("undo"), act: undo },
      library.redoable !== null && { id: "redo", label: t("redo"), act: redo },
      !overview.isKept && { id: "keep", label: t("keep"), startsGroup: true, act: () => keep(key) },
      { id: "remove", label: removeLabel([key]), startsGroup: overview.isKept, act: () => remove([key]) },
    ];
  }
</script>

<div>
  <div class="line">
    <h2
      class={["clipped", { untitled: !title }]}
      dir="auto"
      {title}
      {@attach markedText(overview.name || t("untitled"), title && patternSource(shown.hits.words))}
    ></h2>
    <button
      class={["action", "star", { starred }]}
      data-act="star"
      aria-label={t("star")}
      title={t("star")}
      aria-pressed={starred}
      onclick={() => star([key], !starred)}
    >
      {starred ? "★" : "☆"}
    </button>
    <span class="spacer clipped">
      {#each overview.tags as tag (tag)}<span class="tag">{tag}</span>{/each}
    </span>
    {#if hits > 0}
      <div class="hits button small">
        <span role="status" data-hits>
          {shown.hit === null ? t("hits", { n: hits }) : t("hitOf", { number: shown.hit + 1, n: hits })}
        </span>
        <button class="action" aria-label={t("previousHit")} onclick={() => shown.step(-1)}>↑</button>
        <button class="action" aria-label={t("nextHit")} data-act="next-hit" onclick={() => shown.step(1)}>↓</button>
      </div>
    {/if}
    <Menu name="copy" look="button small opens" label={t("copy")} items={copies} />
    <Menu name="chat" look="button small" label={t("actions")} text="⋯" items={actions} />
  </div>
  <p class="clipped" title={project}>
    {facts.filter(Boolean).join(" · ")}{url ? " · " : ""}{#if /^https?:\/\//.test(url)}
      <a href={url} title={url}>{url.split("/")[2]}</a>
    {:else}{url}{/if}
  </p>
</div>
{#if describing}<DescribeDialog {overview} onclose={() => (describing = false)} />{/if}

<style>
  .line {
    display: flex;
    gap: 6px;
    align-items: center;
  }
  h2 {
    font-size: 19px;
    font-weight: 600;
  }
  .untitled,
  p {
    color: var(--quiet);
  }
  p {
    margin-top: 2px;
    font-size: 12.5px;
  }
  a {
    color: inherit;
    text-decoration-color: var(--edge);
    outline-offset: -2px;
  }
  .star {
    padding: 0 4px;
    font-size: 17px;
  }
  .star.starred {
    color: var(--image);
  }
  .hits {
    display: flex;
    align-items: center;
    padding: 1px 3px 1px 10px;
    border-radius: 6px;
    white-space: nowrap;
  }
  .hits span {
    margin-right: 3px;
  }
</style>
