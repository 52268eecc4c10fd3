<script lang="ts">
  import type { Fault } from "../../backend/types";
  import { faultPlace, t } from "../../i18n";

  const { faults, most }: { faults: Fault[]; most: number } = $props();
</script>

<ul>
  {#each faults.slice(0, most) as fault (fault)}
    <li>
      <strong>{faultPlace(fault)}</strong>
      {t(`error.${fault.kind}`)}
      {#if fault.detail}<small lang="en">({fault.detail})</small>{/if}
    </li>
  {/each}
  {#if faults.length > most}<li>{t("andMore", { n: faults.length - most })}</li>{/if}
</ul>

<style>
  ul {
    display: grid;
    gap: 6px;
    padding: 0;
    list-style: none;
    overflow-wrap: anywhere;
  }
  strong {
    display: block;
    color: var(--danger);
  }
  small {
    color: var(--quiet);
  }
</style>
