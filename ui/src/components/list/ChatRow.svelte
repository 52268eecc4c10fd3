<script lang="ts">
  import { star } from "../../actions/editing";
  import { keep, remove, removeLabel } from "../../actions/keeping";
  import { isInLibrary } from "../../backend/keys";
  import type { Key, Row } from "../../backend/types";
  import { copy, save } from "../../export";
  import { chatName, date, number, serviceName, t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import { contextMenu, type MenuItems } from "../common/menu.svelte";
  import { markedText, patternSource } from "../preview/marks";
  import { badgeOf } from "./badges";

  interface Props {
    key: Key;
    /** Absent until it is loaded. */
    row: Row | null | undefined;
    /** Only one row is a stop for Tab; the arrow keys reach the others. */
    isTabStop: boolean;
    /** Whether a heading above it says the month. */
    isUnderMonth: boolean;
    onkeydown: (event: KeyboardEvent) => void;
  }

  const { key, row, isTabStop, isUnderMonth, onkeydown }: Props = $props();
  const isShown = $derived(shown.key === key);
  const isTicked = $derived(library.ticked.has(key));
  const name = $derived(row ? chatName(row) : "…");
  const badge = $derived(badgeOf(row?.site ?? ""));
  const time = $derived(row?.activity ?? row?.keptAt);
  const lacking = $derived(
    row?.lacking.map(([word, taken]) => (taken ? t("near.taken", { word, taken }) : t("near.without", { word }))) ?? [],
  );

  function toggle(event: MouseEvent): void {
    library.toggle(key, event.shiftKey);
    layout.prefersTicked = true;
  }

  function choose(event: MouseEvent): void {
    if (event.shiftKey || event.ctrlKey || event.metaKey) return toggle(event);
    layout.focusOnChat();
    void shown.show(key);
  }

  function actions(): MenuItems {
    const scope = { of: "conversation", key } as const;
    const keys = library.withTicked(key);
    return [
      { id: "save", label: t("saveJson"), act: () => save(scope, "json") },
      { id: "markdown", label: t("copyAs.markdown"), act: () => copy(scope, "markdown") },
      {
        id: "star",
        label: t(row?.starred ? "unstar" : "star"),
        startsGroup: true,
        act: () => star(keys, !row?.starred),
      },
      { id: "tags", label: `${t("tags")}…`, act: () => (layout.tagging = keys) },
      !isInLibrary(key) && { id: "keep", label: t("keep"), startsGroup: true, act: () => keep(key) },
      { id: "remove", label: removeLabel(keys), startsGroup: isInLibrary(key), act: () => remove(keys) },
    ];
  }
</script>

<div class={["row", { isShown, isTicked }]} data-row={row?.key}>
  <label style:--badge={badge.colour}>
    <input type="checkbox" tabindex="-1" aria-label={t("tick", { name })} checked={isTicked} onclick={toggle} />
    <span aria-hidden="true" data-letters={isTicked ? "✓" : badge.letters}></span>
  </label>
  <button
    tabindex={isTabStop ? 0 : -1}
    aria-current={isShown}
    title={name}
    onclick={choose}
    oncontextmenu={(event) => contextMenu.open(event, actions())}
    {onkeydown}
  >
    <strong
      class={["clipped", { untitled: !row?.title }]}
      dir="auto"
      {@attach markedText(name, patternSource(row?.titleWords ?? []))}
    ></strong>
    <time title={row?.keptAt && t("keptOn", { day: date(row.keptAt, "long") })}>
      {#if row?.starred}<span class="star" role="img" aria-label={t("starred")}>★</span>{/if}
      {time && (isUnderMonth ? `${date(time, "weekday")} ${date(time, "day")}` : date(time, "fullDay"))}
    </time>
    {#if lacking.length > 0}<small class="clipped near" title={lacking.join(", ")} data-near>
        {t("near")}: {lacking.join(", ")}
      </small>{/if}
    {#if row && row.snippet.length > 0}
      <small class="snippet" dir="auto">
        {row.place === "branch" || row.place === "tool" ? t(`place.${row.place}`) : ""}
        {#each row.snippet as [text, isHit], place (place)}{#if isHit}<mark>{text}</mark>{:else}{text}{/if}{/each}
      </small>
    {:else if row}
      <small class="clipped">
        {#if row.privateMessages > 0}<span class="tag private">{number(row.privateMessages)} {t("private")}</span>{/if}
        {#each row.tags as tag (tag)}<span class="tag">{tag}</span>{/each}
        {[serviceName(row), t("messages", { n: row.messages })].filter(Boolean).join(" · ")}
      </small>
    {/if}
  </button>
</div>

<style>
  .row {
    display: flex;
    height: var(--row-height);
    margin: 0 8px;
    border: 1px solid transparent;
    border-radius: 8px;
  }
  .row:hover {
    background: color-mix(in srgb, var(--card) 55%, transparent);
  }
  .row.isShown {
    border-color: var(--line);
    background: var(--card);
  }
  .row:has(button:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  label {
    position: relative;
    flex: none;
    width: 25px;
    height: 25px;
    margin: 9px 0 0 9px;
  }
  input,
  label span {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  input {
    z-index: 1;
    opacity: 0;
  }
  label span {
    display: grid;
    place-content: center;
    border-radius: 7px;
    background: var(--badge);
    color: #fff;
    font-size: 10.5px;
    font-weight: 700;
  }
  label span::before {
    content: attr(data-letters);
  }
  /* Under the pointer, the badge shows that it is a box to tick. */
  .row:hover:not(.isTicked) label span {
    border: 2px solid var(--edge);
    background: var(--card);
    color: transparent;
  }
  .isTicked label span {
    background: var(--accent);
    color: var(--on-accent);
    font-size: 15px;
  }
  button {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 1px 8px;
    align-content: start;
    align-items: baseline;
    min-width: 0;
    padding: 8px 9px 0 8px;
    outline: none;
    text-align: left;
  }
  strong {
    font-weight: 600;
  }
  .untitled {
    font-weight: normal;
  }
  time,
  small {
    color: var(--quiet);
    font-size: 12px;
  }
  small {
    grid-column: 1 / -1;
  }
  .snippet {
    max-height: 2.8em;
    overflow: hidden;
    overflow-wrap: anywhere;
    white-space: normal;
  }
  .near {
    color: var(--image);
  }
  .private {
    background: var(--danger-tint);
    color: var(--danger);
  }
  .star {
    color: var(--image);
  }
</style>
