<!-- Each bar is a button that says its figures, and that narrows the list to its chats. -->
<script lang="ts">
  import { backend } from "../../backend";
  import type { Charts, Period, Share } from "../../backend/types";
  import { amount, date, number, t } from "../../i18n";
  import { library } from "../../state/library.svelte";
  import View from "./View.svelte";

  const KINDS = ["input", "output", "cache"] as const;
  const STYLES = { day: "fullDay", month: "month", year: "year" } as const;
  /** Counting tokens reads every chat, so a search is not followed letter by letter. */
  const WAIT_MS = 150;

  let charts = $state.raw<Charts | null>(null);
  /** Counts up, so that the costs are worked out again. */
  let priceListsChosen = $state(0);
  let pointed = $state.raw<Period | null>(null);
  const most = $derived(Math.max(1, ...(charts?.periods ?? []).map(({ chats }) => chats)));

  $effect(() => {
    let isWanted = true;
    const query = library.list?.query;
    void priceListsChosen;
    const count = async () => {
      const counted = query ? await backend.charts(query) : null;
      if (isWanted) [charts, pointed] = [counted, null];
    };
    const timer = setTimeout(count, WAIT_MS);
    return () => ((isWanted = false), clearTimeout(timer));
  });

  // With a time of day and no zone, a date is taken as local.
  const when = (period?: Period): string =>
    period ? date(`${period.since}T12:00`, STYLES[charts?.unit ?? "day"]) : "";
  const caption = (period: Period): string => `${when(period)}: ${t("chats", { n: period.chats })}`;
  const total = ({ input, output, cache }: Share): number => input + output + cache;
  const parts = (share: Share): string =>
    KINDS.map((kind) => `${t(`tokens.${kind}`)} ${number(share[kind])}`).join(" · ");
  const costs = $derived((charts?.model ?? []).flatMap(({ cost }) => cost ?? []));

  async function choosePrices(): Promise<void> {
    if (await backend.choosePrices(t("priceList"))) priceListsChosen += 1;
  }
</script>

<View title={t("charts")}>
  {#if !charts}
    <p role="status">{t("reading")}</p>
  {:else}
    <h3>{t("chart.activity")} <small>{pointed && caption(pointed)}</small></h3>
    {#if charts.periods.length > 0}
      <div class="activity" role="group" aria-label={t("chart.activity")}>
        <div class="scale" aria-hidden="true"><small>{number(most)}</small><small>0</small></div>
        <div class="columns">
          {#each charts.periods as period (period.since)}
            <button
              data-period={period.since}
              aria-label={caption(period)}
              disabled={period.chats === 0}
              onpointerenter={() => (pointed = period)}
              onfocus={() => (pointed = period)}
              onclick={() => library.ask({ since: period.since, until: period.until })}
            >
              {#if period.chats > 0}<i style:height="{(100 * period.chats) / most}%"></i>{/if}
            </button>
          {/each}
        </div>
        <div class="ends" aria-hidden="true">
          <small>{when(charts.periods[0])}</small>
          {#if charts.periods.length > 1}<small>{when(charts.periods.at(-1))}</small>{/if}
        </div>
      </div>
    {/if}
    {#if charts.undated > 0}<p>{t("noDate")}: {t("chats", { n: charts.undated })}</p>{/if}
    {#each ["model", "project"] as const as by (by)}
      {const shares = $derived(charts[by])}
      {#if shares[0]}
        {const largest = $derived(total(shares[0]))}
        <h3>
          {t(`chart.${by}`)}
          {#each KINDS as kind (kind)}<small><i class="key {kind}"></i>{t(`tokens.${kind}`)}</small>{/each}
        </h3>
        {#each shares as share (share.name)}
          <button
            class="share"
            data-share={share.name}
            disabled={!share.name}
            onclick={() => library.ask({ [by]: share.name })}
          >
            <span class="clipped" title={share.name}>{share.name || t("unknown")}</span>
            <b>{number(total(share))}{share.cost === null ? "" : ` · ${t("cost", { amount: amount(share.cost) })}`}</b>
            <span class="bar">
              {#each KINDS as kind (kind)}<i class={kind} style:width="{(100 * share[kind]) / largest}%"></i>{/each}
            </span>
            <small class="clipped">{parts(share)}</small>
          </button>
        {/each}
      {/if}
    {/each}
    {#if charts.model.length === 0}
      <p>{t("noTokens")}</p>
    {:else}
      <h3 data-costs>
        {#if costs.length > 0}{t("totalCost", { amount: amount(costs.reduce((sum, cost) => sum + cost)) })}{/if}
        <button class="button small" data-act="prices" onclick={choosePrices}>{t("priceList")}…</button>
      </h3>
      {#if charts.unpriced.length > 0}
        <p>{t("unpriced", { models: charts.unpriced.map((name) => name || t("unknown")).join(", ") })}</p>
      {/if}
    {/if}
  {/if}
</View>

<style>
  h3 {
    display: flex;
    flex-wrap: wrap;
    gap: 0 12px;
    align-items: baseline;
    margin: 22px 0 10px;
    font-size: 14px;
  }
  small,
  p {
    color: var(--quiet);
    font-size: 12px;
    font-weight: normal;
  }
  p {
    margin-top: 14px;
  }
  button:disabled {
    opacity: 1;
  }
  button:hover:enabled {
    background: var(--tint);
  }
  .activity {
    display: grid;
    grid-template: 160px auto / auto minmax(0, 1fr);
    gap: 4px 8px;
  }
  .scale,
  .ends {
    display: flex;
    justify-content: space-between;
  }
  .scale {
    flex-direction: column;
    margin: -8px 0;
    text-align: end;
  }
  .ends {
    grid-column: 2;
  }
  .columns {
    display: flex;
    border-top: 1px dashed var(--line);
    border-bottom: 1px solid var(--edge);
  }
  .columns button {
    display: flex;
    flex: 1;
    align-items: end;
    justify-content: center;
    min-width: 0;
    border-radius: 0;
  }
  .columns i {
    width: min(80%, 64px);
    min-height: 2px;
    border-radius: 2px 2px 0 0;
    background: var(--accent);
  }
  .share {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 2px 12px;
    width: calc(100% + 16px);
    margin: 0 -8px;
    padding: 5px 8px;
    font-size: 13px;
    text-align: start;
  }
  b {
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }
  .bar,
  .share small {
    grid-column: 1 / -1;
  }
  .bar {
    display: flex;
    height: 10px;
  }
  .key {
    display: inline-block;
    width: 9px;
    height: 9px;
    margin-right: 4px;
  }
  .input {
    background: var(--code);
  }
  .output {
    background: var(--image);
  }
  .cache {
    background: var(--edge);
  }
</style>
