<script lang="ts">
  import icon from "../../../../icons/icon.svg";
  import type { Family } from "../../backend/types";
  import { readerName, t } from "../../i18n";
  import { openFiles, openFolder } from "../../input";
  import { choices } from "../../state/choices.svelte";
  import { library } from "../../state/library.svelte";

  const SERVICES = ["ChatGPT", "Claude", "Gemini", "DeepSeek", "Grok", "Copilot"] as const;
  const FAMILIES: Family[] = ["service", "app", "agent", "data", "paste"];

  const how = (service: (typeof SERVICES)[number]) => t(`how.${service.toLowerCase() as Lowercase<typeof service>}`);
  const readers = (family: Family) => choices.readers.filter((reader) => reader.family === family);
</script>

<main>
  <section class="target">
    <img src={icon} alt="" />
    <h2>{t("welcome.title")}</h2>
    <p>{t("welcome.lead")}</p>
    <div class="buttons">
      <button class="button primary" onclick={openFiles}>{t("openTitle")}</button>
      <button class="button" onclick={openFolder}>{t("openFolder")}</button>
      <button class="button" data-act="sample" onclick={() => library.open({ from: "sample", name: t("sample") })}>
        {t("welcome.sample")}
      </button>
    </div>
  </section>
  <section>
    <h3>{t("welcome.how")}</h3>
    <dl>
      {#each SERVICES as service (service)}
        <dt>{service}</dt>
        <dd>{how(service)}</dd>
      {/each}
      <dt>{t("how.othersName")}</dt>
      <dd>{t("how.others")}</dd>
    </dl>
  </section>
  <section>
    <h3>{t("welcome.reads")}</h3>
    <dl>
      {#each FAMILIES as family (family)}
        <dt>{t(`family.${family}`)}</dt>
        <dd>
          {readers(family).map(readerName).join(", ")}
        </dd>
      {/each}
    </dl>
  </section>
</main>

<style>
  main {
    display: grid;
    flex: 1;
    grid-template: 1fr auto / 2fr 3fr;
    gap: 24px 32px;
    padding: 24px max(24px, 50vw - 540px);
    overflow: auto;
  }
  .target {
    display: grid;
    grid-column: 1 / -1;
    gap: 10px;
    place-content: center;
    justify-items: center;
    padding: 24px;
    border: 2px dashed color-mix(in srgb, var(--accent) 45%, var(--line));
    border-radius: 16px;
    background: var(--card);
    text-align: center;
  }
  img {
    width: clamp(40px, 8vh, 72px);
  }
  h2 {
    font-size: 24px;
  }
  p {
    max-width: 32em;
    color: var(--quiet);
    font-size: 15px;
  }
  h3 {
    margin-bottom: 8px;
    font-size: 14px;
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 4px 14px;
    font-size: 12.5px;
  }
  dd {
    color: var(--quiet);
  }
</style>
