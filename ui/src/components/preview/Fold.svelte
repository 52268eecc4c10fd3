<!-- A line that opens to its content, which is made only then. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    /** The user can overrule it. */
    open: boolean;
    look?: "boxed" | "dashed" | "bare";
    summary: Snippet;
    children: Snippet;
  }

  let { open, look = "boxed", summary, children }: Props = $props();
</script>

<details class={look} bind:open>
  <summary class="clipped furniture" dir="auto">{@render summary()}</summary>
  {#if open}<div>{@render children()}</div>{/if}
</details>

<style>
  details:not(.bare) {
    padding: 0 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  details.dashed {
    border-style: dashed;
  }
  summary {
    padding: 3px 0;
    color: var(--quiet);
    font-size: 13px;
    cursor: pointer;
    outline-offset: -1px;
  }
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 2px 0 8px;
  }
</style>
