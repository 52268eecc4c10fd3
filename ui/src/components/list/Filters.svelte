<script lang="ts">
  import { backend } from "../../backend";
  import type { Facets } from "../../backend/types";
  import { number, t } from "../../i18n";
  import { SEGMENT_TYPES, toggled } from "../../state/choices.svelte";
  import { library, NO_FILTER } from "../../state/library.svelte";
  import Check from "../common/Check.svelte";
  import Popup from "../common/Popup.svelte";

  const FACETS = ["tag", "site", "project", "model", "language"] as const;

  let facets = $state.raw<Facets | null>(null);
  const { query } = $derived(library);
  const filters = $derived([
    ...FACETS.map((name) => query[name]),
    query.since,
    query.until,
    query.starred,
    ...query.has,
  ]);
  const count = $derived(filters.filter(Boolean).length);

  function loadFacets(): void {
    void backend.facets(library.list?.query.shelf ?? "open").then((loaded) => (facets = loaded));
  }

  const counted = (label: string, n = 0): string => `${label} (${number(n)})`;

  /** A date field also reports years of five and six digits while they are typed. */
  const dayOrNull = (value: string): string | null => (value.length === 10 ? value : null);
</script>

<Popup name="filter" look="action opens {count ? 'accent' : ''}" label="{t('filter')}{count ? ` (${count})` : ''}">
  <div class="form" {@attach loadFacets}>
    {#each FACETS as name (name)}
      <label class="pair">
        {t(`facet.${name}`)}
        <select
          class="field"
          {name}
          value={query[name] ?? ""}
          onchange={(event) => library.ask({ [name]: event.currentTarget.value || null })}
        >
          <option value="">{t("any")}</option>
          {#each Object.entries(facets?.[name] ?? {}) as [value, n] (value)}<option {value}>
              {counted(value, n)}
            </option>{/each}
        </select>
      </label>
    {/each}
    {#each ["since", "until"] as const as name (name)}
      <label class="pair">
        {t(name)}
        <input
          class="field"
          type="date"
          {name}
          value={query[name]}
          onchange={(event) => library.ask({ [name]: dayOrNull(event.currentTarget.value) })}
        />
      </label>
    {/each}
    <fieldset>
      <legend>{t("has")}</legend>
      <Check
        name="starred"
        label={counted(t("aStar"), facets?.starred)}
        checked={query.starred}
        onchange={(starred) => library.ask({ starred })}
      />
      {#each SEGMENT_TYPES.filter((type) => type !== "text") as type (type)}
        <Check
          name={type}
          label={counted(t(`type.${type}`), facets?.has[type])}
          checked={query.has.includes(type)}
          onchange={() => library.ask({ has: toggled(query.has, type) })}
        />
      {/each}
    </fieldset>
    <button class="button" data-act="reset-filters" onclick={() => library.ask(NO_FILTER)}>{t("resetFilters")}</button>
  </div>
</Popup>

<style>
  .pair {
    grid-template-columns: 110px 200px;
    align-items: center;
  }
  fieldset {
    grid-template-columns: 1fr 1fr;
  }
</style>
