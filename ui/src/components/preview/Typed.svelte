<!-- A block of a message, with its type in the margin. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { SegmentType } from "../../backend/types";

  interface Props {
    /** Tool calls are no segment. */
    type: SegmentType | null;
    label: string;
    leftOut: boolean;
    /** Its place in the message. */
    block?: number;
    hasBookmark?: boolean;
    children: Snippet;
  }

  const { type, label, leftOut, block, hasBookmark = false, children }: Props = $props();
</script>

<div
  class={["block", { leftOut, hasBookmark }]}
  data-segment={type}
  data-block={block}
  style:--colour="var(--{type ?? 'text'})"
>
  <span class="type clipped furniture">{label}</span>
  <div class="body">{@render children()}</div>
</div>

<style>
  .block {
    display: grid;
    grid-template-columns: 66px minmax(0, 1fr);
  }
  .type {
    padding: 4px 8px 0 0;
    color: var(--colour);
    font: 11px/1.5 var(--mono);
    text-align: right;
  }
  .body {
    position: relative;
    padding-left: 10px;
    border-left: 2px solid var(--colour);
  }
  [data-segment="text"] .body {
    border-color: var(--line);
  }
  .hasBookmark .type::before {
    content: "⚑ ";
    color: var(--image);
  }
  .leftOut .type {
    color: var(--quiet);
    text-decoration: line-through;
  }
  .block.leftOut .body {
    border-left: 2px dashed var(--line);
    color: var(--quiet);
    filter: grayscale(1);
  }
</style>
