<script lang="ts">
  import { t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import Tabs from "../common/Tabs.svelte";
  import Formats from "./Formats.svelte";
  import JsonPane from "./JsonPane.svelte";
  import Ticked from "./Ticked.svelte";

  const [LEAST_WIDTH, MOST_WIDTH, KEY_STEP] = [290, 900, 24];

  /** The stored width, which a drag overrides until it ends. */
  let { width }: { width: number | null } = $props();
  let panel: HTMLElement;

  const tabs = $derived([
    { id: "chat", label: t("thisChat"), disabled: !shown.view },
    { id: "ticked", label: t("ticked", { n: library.ticked.size }), disabled: library.ticked.size === 0 },
  ]);

  const fitted = (wanted: number): number => Math.round(Math.max(LEAST_WIDTH, Math.min(MOST_WIDTH, wanted)));

  function drag(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) width = fitted(innerWidth - event.clientX);
  }

  function nudge(event: KeyboardEvent): void {
    const by = { ArrowLeft: KEY_STEP, ArrowRight: -KEY_STEP }[event.key];
    if (by) void choices.set({ panelWidth: fitted(panel.offsetWidth + by) });
  }
</script>

<aside bind:this={panel} aria-label={t("save")} data-pane="[aria-pressed=true]" style:--width={width && `${width}px`}>
  <header>
    <h2>{t("save")}</h2>
    <button class="action" data-act="hide-panel" onclick={() => layout.showPanel(false)}>{t("hide")} ›</button>
  </header>
  <Tabs
    {tabs}
    current={layout.savesTicked ? "ticked" : "chat"}
    onchange={(id) => (layout.prefersTicked = id === "ticked")}
  />
  {#if layout.savesTicked}
    <Ticked />
  {:else if shown.view}
    <JsonPane overview={shown.view.overview} />
  {/if}
  {#if choices.switches.codeLanguages.length > 0}
    <p class="notice" data-languages>
      <span>{t("codeLanguages")}: {choices.switches.codeLanguages.join(", ")}</span>
      <button class="button small" onclick={() => choices.switch({ codeLanguages: [] })}>{t("any")}</button>
    </p>
  {/if}
  <Formats />
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    role="separator"
    tabindex="0"
    aria-orientation="vertical"
    aria-label={t("panelWidth")}
    aria-valuemin={LEAST_WIDTH}
    aria-valuemax={MOST_WIDTH}
    aria-valuenow={width ?? LEAST_WIDTH}
    onpointerdown={(event) => (event.preventDefault(), event.currentTarget.setPointerCapture(event.pointerId))}
    onpointermove={drag}
    onpointerup={() => choices.set({ panelWidth: width })}
    ondblclick={() => choices.set({ panelWidth: null })}
    onkeydown={nudge}
  ></div>
</aside>

<style>
  aside {
    position: relative;
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 8px;
    width: min(var(--width, clamp(310px, 22vw, 520px)), 100vw - var(--list-width) - 420px);
    padding: 10px 14px 12px;
    border-left: 1px solid var(--line);
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-right: -6px;
  }
  h2 {
    font-size: 14px;
    font-weight: 600;
  }
  [role="separator"] {
    position: absolute;
    inset: 0 auto 0 -1px;
    width: 7px;
    cursor: col-resize;
    outline-offset: -2px;
  }
  [role="separator"]:hover {
    box-shadow: 2px 0 var(--accent) inset;
  }
  @media (max-width: 1099px) {
    aside {
      flex: 1;
      border: 0;
    }
    [role="separator"] {
      display: none;
    }
  }
</style>
