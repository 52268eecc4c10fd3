<script lang="ts">
  import type { Sort } from "../../backend/types";
  import { t } from "../../i18n";
  import { SEGMENT_TYPES, toggled } from "../../state/choices.svelte";
  import { library } from "../../state/library.svelte";
  import Menu, { type MenuItem } from "../common/Menu.svelte";
  import Popup from "../common/Popup.svelte";

  const SORTS: Sort[] = ["newest", "oldest", "title", "longest"];

  const { query, summary, keys } = $derived(library);
  const searchLabel = $derived(t("search", { n: summary?.conversations ?? 0 }));
  const filters = $derived([query.site, query.since, query.until, ...query.has].filter(Boolean).length);
  const allTicked = $derived(keys.length > 0 && keys.every((key) => library.ticked.has(key)));

  function sorts(): MenuItem[] {
    return SORTS.map((id) => ({
      id,
      label: t(`sort.${id}`),
      chosen: id === query.sort,
      act: () => library.ask({ sort: id }),
    }));
  }

  /** A date field also reports years of five and six digits while they are typed. */
  const dayOrNull = (value: string): string | null => (value.length === 10 ? value : null);
</script>

<div class="filters" role="search">
  <input
    class="field"
    type="search"
    spellcheck="false"
    aria-label={searchLabel}
    placeholder={searchLabel}
    value={query.search}
    oninput={(event) => library.ask({ search: event.currentTarget.value })}
  />
  <div class="line">
    <Menu name="sort" label="{t('sort')}: {t(`sort.${query.sort}`)}" text={t(`sort.${query.sort}`)} items={sorts} />
    <Popup
      name="filter"
      look="action opens {filters ? 'accent' : ''}"
      label="{t('filter')}{filters ? ` (${filters})` : ''}"
    >
      <div class="form">
        <fieldset>
          <legend>{t("has")}</legend>
          {#each SEGMENT_TYPES.slice(1) as type (type)}
            <label>
              <input
                type="checkbox"
                name={type}
                checked={query.has.includes(type)}
                onchange={() => library.ask({ has: toggled(query.has, type) })}
              />
              {t(`type.${type}`)}
            </label>
          {/each}
        </fieldset>
        <fieldset>
          <legend>{t("site")}</legend>
          {#each [null, ...(summary?.sites ?? [])] as site (site)}
            <label>
              <input
                type="radio"
                name="site"
                value={site}
                checked={query.site === site}
                onchange={() => library.ask({ site })}
              />
              {site ?? t("anySite")}
            </label>
          {/each}
        </fieldset>
        {#each ["since", "until"] as const as bound (bound)}
          <label>
            {t(bound)}
            <input
              class="field"
              type="date"
              name={bound}
              value={query[bound]}
              onchange={(event) => library.ask({ [bound]: dayOrNull(event.currentTarget.value) })}
            />
          </label>
        {/each}
        <button class="button" onclick={() => library.resetFilters()}>{t("resetFilters")}</button>
      </div>
    </Popup>
    <span class="spacer"></span>
    <button class="action accent" data-act="tick-all" onclick={() => library.tick(keys, !allTicked)}>
      {t(allTicked ? "tickNone" : "tickAll")}
    </button>
  </div>
  <p role="status">
    {#if filters || query.search.trim()}{t("found", { n: keys.length })}{/if}
  </p>
</div>

<style>
  .filters {
    padding: 12px 8px 4px;
  }
  .line {
    display: flex;
    margin-top: 6px;
  }
  p {
    padding: 0 6px;
    color: var(--quiet);
    font-size: 12.5px;
  }
</style>
