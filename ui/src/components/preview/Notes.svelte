<!-- What the user should know about a chat before they save it. -->
<script lang="ts">
  import { correct, showBranch } from "../../actions/editing";
  import type { NoticeKind, Overview } from "../../backend/types";
  import { noticeLine, t } from "../../i18n";
  import { shown } from "../../state/shown.svelte";

  const MENDED_BY_CUTTING: NoticeKind[] = ["noLabels", "unclearSpeaker"];

  const { overview }: { overview: Overview } = $props();
  const { secrets, hits } = $derived(shown);
  const distinctSecrets = $derived(new Set(secrets.map(({ text }) => text)).size);
</script>

<div>
  {#if secrets[0]}
    <p class="notice" data-secrets>
      <span>{t("secretsIn", { n: distinctSecrets, index: secrets[0].index + 1 })}</span>
      <button class="button small" data-act="show-secrets" onclick={() => shown.showSecrets()}>{t("show")}</button>
      <button class="button small" data-act="redact" onclick={() => correct({ kind: "redactSecrets" })}>
        {t("redact")}
      </button>
    </p>
  {/if}
  {#if hits.otherBranch !== null && hits.turns.length === 0}
    {const end = $derived(hits.otherBranch ?? 0)}
    <p class="notice">
      <span>{t("inOtherBranch")}</span>
      <button class="button small" data-act="other-branch" onclick={() => showBranch(end).then(() => shown.step(1))}>
        {t("show")}
      </button>
    </p>
  {/if}
  {#each overview.notices as notice (notice)}
    {#if !notice.leftOut}
      <p class="notice">
        <span>{noticeLine(notice)}</span>
        {#if MENDED_BY_CUTTING.includes(notice.kind)}
          <button class="button small" data-act="repair" onclick={() => (shown.isRepairing = true)}>
            {t("repair")}
          </button>
        {/if}
      </p>
    {:else if notice.kind === "preamble" && overview.hasPreamble}
      <p class="notice">
        <span>{noticeLine(notice)}</span>
        <button class="button small" data-act="put-back" onclick={() => correct({ kind: "restorePreamble" })}>
          {t("putBack")}
        </button>
      </p>
    {:else if notice.kind === "furniture"}
      <p class="notice quiet">
        <span>{noticeLine(notice)}</span>
        {#if overview.isPaste}
          <button class="button small" data-act="furniture" onclick={() => (shown.isRepairing = true)}>
            {t("show")}
          </button>
        {/if}
      </p>
    {/if}
  {/each}
</div>

<style>
  div {
    display: grid;
    flex: none;
    gap: 6px;
    padding: 0 var(--gutter);
  }
  .notice:first-child {
    margin-top: 10px;
  }
  .notice:last-child {
    margin-bottom: 4px;
  }
  .quiet {
    background: var(--side);
  }
</style>
