<!-- The core's HTML for a segment, with the search's words marked. -->
<script lang="ts">
  import { size, t } from "../../i18n";
  import { mark } from "./marks";

  /** Laying out more than this would stall scrolling. */
  const MOST_HTML_CHARS = 200_000;

  interface Props {
    html: string;
    pattern: string;
    /** Whether the user has asked for all of it. */
    isAsked?: boolean;
  }

  const { html, pattern, isAsked = false }: Props = $props();
  let showsLong = $derived(isAsked);

  function fill(element: HTMLElement): void {
    // The core's renderer escapes every character of a chat.
    element.innerHTML = html;
    mark(element, pattern);
  }
</script>

{#if html.length > MOST_HTML_CHARS && !html.includes("<img") && !showsLong}
  <button class="action accent furniture" onclick={() => (showsLong = true)}>
    {t("showLong")} ({size(html.length)})
  </button>
{:else}
  <div class="segment" {@attach fill}></div>
{/if}

<style>
  div :global(:is(.inserted, .deleted)) {
    background: color-mix(in srgb, currentcolor 8%, transparent);
  }
</style>
