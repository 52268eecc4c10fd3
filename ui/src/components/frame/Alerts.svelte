<script lang="ts">
  import { undo } from "../../actions/editing";
  import { backend } from "../../backend";
  import { noticeLine, t } from "../../i18n";
  import { status } from "../../state/status.svelte";
  import Dialog from "../common/Dialog.svelte";
  import Faults from "../common/Faults.svelte";

  const { problem, news } = $derived(status);
</script>

{#if problem}
  <div class="problem" role="alert">
    {#if "faults" in problem}
      <Faults faults={problem.faults} most={2} />
    {:else}
      <p>{t(problem.phrase)} {problem.detail ?? ""}</p>
    {/if}
    <button class="button" data-act="dismiss-problem" onclick={() => (status.problem = null)}>{t("close")}</button>
  </div>
{/if}

<div class="news" role="status">
  {#if news && "saved" in news}
    <div>
      <p>
        {t("saved", { n: news.saved.files, path: news.saved.path })}
        {#if news.saved.passedOver > 0}<small>{t("passedOver", { n: news.saved.passedOver })}</small>{/if}
        {#if news.saved.unticked > 0}
          <small>{t("leftOut")}: {t("out.unticked", { n: news.saved.unticked })}</small>
        {/if}
        {#each news.saved.notices as notice (notice)}
          <small>{noticeLine(notice)}</small>
        {/each}
      </p>
      <button class="action accent" data-act="show-saved" onclick={backend.showSaved}>{t("showInFolder")}</button>
      <button class="action" data-act="dismiss" onclick={() => (status.news = null)}>{t("close")}</button>
    </div>
  {:else if news}
    <div>
      <p>{t(news.phrase, news.values)}</p>
      {#if news.offersUndo}<button class="action accent" data-act="take-back" onclick={undo}>{t("undo")}</button>{/if}
    </div>
  {/if}
</div>

<!-- As a keyed list, so that a question that replaces another gets a dialog of its own. -->
{#each status.question ? [status.question] : [] as question (question)}
  {const answers = $derived(Object.entries(question.answers))}
  <Dialog title={question.title} onclose={() => question.answer(null)}>
    {#snippet children(close)}
      <p>{question.text}</p>
      <div class="buttons">
        <button class="button" data-answer="cancel" onclick={close}>{t("cancel")}</button>
        {#each answers as [answer, label], place (answer)}
          <button
            class={[
              "button",
              answer === "discard" || answer === "remove" ? "destroys" : { primary: place === answers.length - 1 },
            ]}
            data-answer={answer}
            onclick={() => (close(), question.answer(answer))}
          >
            {label}
          </button>
        {/each}
      </div>
    {/snippet}
  </Dialog>
{/each}

<style>
  .problem {
    display: flex;
    gap: 16px;
    align-items: center;
    justify-content: space-between;
    padding: 10px 14px;
    border-bottom: 1px solid var(--line);
    background: var(--danger-tint);
  }
  .news {
    position: fixed;
    inset: auto 12px 44px calc(var(--list-width) + 12px);
    z-index: 2;
    display: grid;
    place-content: center start;
    pointer-events: none;
  }
  .news div {
    display: flex;
    gap: 8px;
    align-items: center;
    /* The panel for saving stays free. */
    max-width: clamp(360px, 100vw - var(--list-width) - 400px, 620px);
    padding: 9px 14px;
    border: 1px solid var(--accent);
    border-radius: 8px;
    background: var(--card);
    box-shadow: 0 2px 4px #0003;
    overflow-wrap: anywhere;
    pointer-events: auto;
  }
  small {
    display: block;
    color: var(--quiet);
  }
</style>
