<!-- A button and the panel that drops from it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Floating from "./Floating.svelte";

  interface Props {
    label: string;
    /** What the button shows, if not its label. */
    text?: string;
    look?: string;
    name: string;
    tabindex?: number;
    children: Snippet<[() => void]>;
  }

  const { label, text = label, look = "action opens", name, tabindex, children }: Props = $props();
  let at = $state.raw<DOMRect | null>(null);
  let button: HTMLButtonElement;

  function open(): void {
    // The dialog gives the focus back to what had it, and WebKit does not focus a button on a click.
    button.focus();
    at = button.getBoundingClientRect();
  }
</script>

<button
  bind:this={button}
  class={look}
  {tabindex}
  data-popup={name}
  title={text === label ? undefined : label}
  aria-label={text === label ? undefined : label}
  aria-haspopup="dialog"
  aria-expanded={at !== null}
  onclick={open}
>
  {text}
</button>
{#if at}<Floating {label} {at} onclose={() => (at = null)} {children} />{/if}
