<script lang="ts">
  import icon from "../../../../icons/icon.svg";
  import { open, openAgentsLogs, openFiles, openFolder } from "../../actions/opening";
  import type { Family } from "../../backend/types";
  import { readerName, t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";

  const SERVICES = ["ChatGPT", "Claude", "Gemini", "DeepSeek", "Grok", "Copilot"] as const;
  const FAMILIES: Family[] = ["service", "app", "agent", "data", "paste"];

  const how = (service: (typeof SERVICES)[number]) => t(`how.${service.toLowerCase() as Lowercase<typeof service>}`);
  const readers = (family: Family) => choices.readers.filter((reader) => reader.family === family);
</script>

<div class="welcome">
  <section class="target">
    <img src={icon} alt="" />
    <h2>{t("welcome.title")}</h2>
    <p>{t("welcome.lead")}</p>
    <div class="buttons">
      <button class="button primary" onclick={openFiles}>{t("openTitle")}</button>
      <button class="button" onclick={openFolder}>{t("openFolder")}</button>
      <button class="button" data-act="agents" onclick={openAgentsLogs}>{t("findAgents")}</button>
      <button class="button" data-act="sample" onclick={() => open({ from: "sample", name: t("sample") })}>
        {t("welcome.sample")}
      </button>
    </div>
  </section>
  <div class="help">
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
      <p>{t("welcome.then")}</p>
    </section>
    <section>
      <h3>{t("welcome.reads")}</h3>
      <dl>
        {#each FAMILIES as family (family)}
          <dt>{t(`family.${family}`)}</dt>
          <dd>{readers(family).map(readerName).join(", ")}</dd>
        {/each}
      </dl>
    </section>
  </div>
</div>

<style>
  .welcome {
    display: grid;
    flex: 1;
    grid-template-rows: 1fr auto;
    gap: 24px;
    padding: 24px max(24px, 50% - 540px);
    overflow: auto;
  }
  .target {
    display: grid;
    gap: 10px;
    place-content: center;
    justify-items: center;
    padding: 24px;
    border: 2px dashed color-mix(in srgb, var(--accent) 45%, var(--line));
    border-radius: 16px;
    background: var(--side);
    text-align: center;
  }
  .buttons {
    justify-content: center;
  }
  .help {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(340px, 1fr));
    gap: 24px 32px;
    font-size: 12.5px;
  }
  img {
    width: clamp(40px, 8vh, 72px);
  }
  h2 {
    font-size: 24px;
  }
  p,
  dd {
    color: var(--quiet);
  }
  .target p {
    max-width: 32em;
    font-size: 15px;
  }
  h3 {
    font-size: 14px;
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 4px 14px;
    margin: 8px 0;
  }
</style>
