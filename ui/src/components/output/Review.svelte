<!-- What goes out and what stays back. The answers hold for this one save or copy. -->
<script lang="ts">
  import { backend } from "../../backend";
  import { t } from "../../i18n";
  import type { Pending } from "../../state/asking.svelte";
  import type { Decision, Outgoing } from "../../state/review.svelte";
  import Check from "../common/Check.svelte";
  import Dialog from "../common/Dialog.svelte";
  import { takeUnlessStale } from "../common/latest";

  /** How many of its last messages a copy for another assistant can be cut to. */
  const LAST_COUNTS = [2, 6, 20, 50];
  const ALL = 2 ** 31;

  const { outgoing }: { outgoing: Pending<Outgoing, Decision> } = $props();
  const { scope } = $derived(outgoing);
  let choices = $derived(outgoing.choices);
  let exposure = $derived(outgoing.exposure);
  let last = $state(ALL);
  let characters = $state<number | null>(null);

  const kinds = $derived([
    { name: "withUploads", label: t("out.uploads", { n: exposure.uploads }), n: exposure.uploads },
    { name: "withSecrets", label: t("out.secrets", { n: exposure.secrets }), n: exposure.secrets },
    {
      name: "withPrivate",
      label: t("notice.privateMessages", { n: exposure.privateMessages }),
      n: exposure.privateMessages,
    },
  ] as const);

  /** Private messages can have uploads and secrets of their own. */
  async function decide(name: (typeof kinds)[number]["name"], goes: boolean): Promise<void> {
    choices = { ...choices, [name]: goes };
    if (name !== "withPrivate") return;
    const counted = await backend.exposure(scope, null, choices);
    if (choices.withPrivate === goes) exposure = counted;
  }

  $effect(() => {
    if (!outgoing.isHandover) return;
    characters = null;
    return takeUnlessStale(backend.handoverSize(scope, last, choices), (size) => (characters = size));
  });
</script>

{#snippet fate(goes: boolean)}
  <small class={{ goes }}>{t(goes ? "out.goes" : "out.stays")}</small>
{/snippet}

<Dialog title={outgoing.title} onclose={() => outgoing.answer(null)}>
  {#snippet children(close)}
    <div class="fates" data-review>
      {#if outgoing.isHandover}
        <select class="field" name="last" aria-label={t("include")} bind:value={last}>
          <option value={ALL}>{t("messages", { n: exposure.messages })}</option>
          {#each LAST_COUNTS.filter((n) => n < exposure.messages) as n (n)}
            <option value={n}>{t("lastMessages", { n })}</option>
          {/each}
        </select>
        <small class="goes" role="status" data-size>
          {characters === null ? "…" : t("characters", { n: characters })}
        </small>
      {:else}
        <span>{t("chats", { n: exposure.chats })} · {t("messages", { n: exposure.messages })}</span>
        {@render fate(true)}
      {/if}
      {#if exposure.untickedMessages > 0}
        <span>{t("out.unticked", { n: exposure.untickedMessages })}</span>
        {@render fate(false)}
      {/if}
      {#each kinds.filter(({ n }) => n > 0) as { name, label } (name)}
        <Check {name} {label} checked={choices[name]} onchange={(goes) => decide(name, goes)} />
        {@render fate(choices[name])}
      {/each}
      {#if exposure.addresses > 0}
        <Check
          name="withAddress"
          label={t("out.address")}
          checked={!choices.settings.noSource}
          onchange={(goes) => (choices = { ...choices, settings: { ...choices.settings, noSource: !goes } })}
        />
        {@render fate(!choices.settings.noSource)}
      {/if}
    </div>
    <div class="buttons">
      <button class="button" data-answer="cancel" onclick={close}>{t("cancel")}</button>
      <!-- svelte-ignore a11y_autofocus -->
      <button
        class="button primary"
        data-answer="go"
        autofocus
        onclick={() => (close(), outgoing.answer({ choices, last }))}
      >
        {outgoing.verb}
      </button>
    </div>
  {/snippet}
</Dialog>

<style>
  .fates {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 10px 20px;
    align-items: center;
  }
  small {
    color: var(--quiet);
    font-size: 12.5px;
    text-align: end;
  }
  .goes {
    color: var(--accent);
    font-weight: 600;
  }
</style>
