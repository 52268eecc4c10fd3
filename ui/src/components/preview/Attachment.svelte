<script lang="ts">
  import { t } from "../../i18n";
  import { shown } from "../../state/shown.svelte";
  import Content from "./Content.svelte";
  import Fold from "./Fold.svelte";
  import { htmlHas } from "./marks";
  import Typed from "./Typed.svelte";

  const { name, html, pattern, leftOut }: { name: string; html: string; pattern: string; leftOut: boolean } = $props();
</script>

<Typed type="text" label={t("type.text")} {leftOut}>
  <Fold open={shown.expandsAll || htmlHas(html, pattern)}>
    {#snippet summary()}{t("attachment")}{name ? `: ${name}` : ""}{/snippet}
    <Content {html} {pattern} />
  </Fold>
</Typed>
