<!-- The command line's options, apart from those that are switches above the chat. -->
<script lang="ts">
  import type { Images } from "../../backend/types";
  import { t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import Check from "../common/Check.svelte";
  import Popup from "../common/Popup.svelte";

  const IMAGES: Images[] = ["files", "embed", "keep"];
  const FLAGS = ["details", "noSource", "redactSecrets", "redactEmails", "allBranches", "combine"] as const;
  const NAME_FIELDS = ["site", "date", "title", "year", "month", "project", "id"].map((field) => `{${field}}`);
  const USUAL_NAME = "{date} {title}";

  const { settings, switches } = $derived(choices);
  /** Options stay in force from one save to the next, so the button says how many are. */
  const count = $derived(
    [
      ...FLAGS.map((name) => settings[name]),
      switches.replace,
      switches.withPrivate,
      switches.role === "user",
      switches.codeLanguages.length,
      switches.redactedTexts.length,
    ].filter(Boolean).length,
  );
  const hasUnknownField = $derived(settings.name.match(/\{[^}]*\}?/g)?.some((field) => !NAME_FIELDS.includes(field)));

  const pieces = (text: string, separator: RegExp): string[] =>
    text
      .split(separator)
      .map((piece) => piece.trim())
      .filter(Boolean);
</script>

{#snippet flag(name: (typeof FLAGS)[number])}
  <Check {name} label={t(name)} checked={settings[name]} onchange={(on) => choices.set({ [name]: on })} />
{/snippet}

<Popup name="options" look="action opens {count ? 'accent' : ''}" label="{t('options')}{count ? ` (${count})` : ''}">
  <div class="form">
    <fieldset>
      <legend>{t("include")}</legend>
      {@render flag("details")}
      {@render flag("noSource")}
      <Check
        name="withPrivate"
        label={t("withPrivate")}
        checked={switches.withPrivate}
        onchange={(withPrivate) => choices.switch({ withPrivate })}
      />
      <Check
        name="promptsOnly"
        label={t("promptsOnly")}
        checked={switches.role === "user"}
        onchange={(on) => choices.switch({ role: on ? "user" : null })}
      />
      <label>
        {t("codeLanguages")}
        <input
          class="field"
          name="codeLanguages"
          placeholder="python, sql"
          autocomplete="off"
          value={switches.codeLanguages.join(", ")}
          onchange={(event) => choices.switch({ codeLanguages: pieces(event.currentTarget.value, /[,;\s]/) })}
        />
      </label>
      <label>
        {t("images")}
        <select
          class="field"
          name="images"
          value={settings.images}
          onchange={(event) => choices.set({ images: event.currentTarget.value as Images })}
        >
          {#each IMAGES as value (value)}<option {value}>{t(`images.${value}`)}</option>{/each}
        </select>
      </label>
    </fieldset>
    <fieldset>
      <legend>{t("redactInSaves")}</legend>
      {@render flag("redactSecrets")}
      {@render flag("redactEmails")}
      <label>
        {t("redactedTexts")}
        <textarea
          class="field"
          name="redactedTexts"
          rows="2"
          value={switches.redactedTexts.join("\n")}
          onchange={(event) => choices.switch({ redactedTexts: pieces(event.currentTarget.value, /\n/) })}></textarea>
      </label>
    </fieldset>
    <fieldset>
      <legend>{t("forTicked")}</legend>
      {@render flag("allBranches")}
      {@render flag("combine")}
      <Check
        name="replace"
        label={t("replace")}
        checked={switches.replace}
        onchange={(replace) => choices.switch({ replace })}
      />
      <label>
        {t("fileNames")}
        <input
          class="field"
          name="name"
          placeholder={USUAL_NAME}
          autocomplete="off"
          aria-invalid={hasUnknownField}
          value={settings.name}
          oninput={(event) => choices.set({ name: event.currentTarget.value })}
        />
        <small class={{ hasUnknownField }}>{hasUnknownField ? t("unknownField") : ""} {NAME_FIELDS.join(" ")}</small>
      </label>
    </fieldset>
  </div>
</Popup>

<style>
  .form {
    width: 370px;
    gap: 14px;
  }
  small {
    color: var(--quiet);
  }
  .hasUnknownField {
    color: var(--danger);
  }
</style>
