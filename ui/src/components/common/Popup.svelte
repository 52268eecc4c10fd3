<!-- A button and the panel that drops from it. As a modal dialog, the panel keeps the focus and closes on Escape. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    /** What the button shows, if not its label. */
    text?: string;
    look?: string;
    name: string;
    children: Snippet<[() => void]>;
  }

  const MARGIN = 8;
  const { label, text = label, look = "action opens", name, children }: Props = $props();
  let anchor = $state.raw<HTMLElement | null>(null);
  let dialog = $state<HTMLDialogElement>();

  function place(panel: HTMLDialogElement): void {
    if (!anchor) return;
    panel.showModal();
    const { left, right, top, bottom } = anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = panel;
    const x = left + width + MARGIN < innerWidth ? left : right - width;
    const y = bottom + height + MARGIN < innerHeight ? bottom + 4 : top - height - 4;
    panel.style.left = `${Math.max(MARGIN, x)}px`;
    panel.style.top = `${Math.max(MARGIN, y)}px`;
  }

  function close(): void {
    dialog?.close();
    anchor?.focus();
    anchor = null;
  }
</script>

<button
  class={look}
  data-popup={name}
  aria-label={text === label ? undefined : label}
  aria-haspopup="dialog"
  aria-expanded={anchor !== null}
  onclick={(event) => (anchor = event.currentTarget)}
>
  {text}
</button>
{#if anchor}
  <dialog
    bind:this={dialog}
    aria-label={label}
    onclose={close}
    onclick={(event) => event.target === dialog && close()}
    {@attach place}
  >
    <div>{@render children(close)}</div>
  </dialog>
{/if}

<style>
  dialog {
    position: fixed;
    inset: 0 auto auto 0;
    max-width: 420px;
    max-height: calc(100vh - 16px);
    margin: 0;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
    color: var(--ink);
    font: 13.5px/1.4 var(--sans);
    /* Without a graphics card, a wide blur takes a second to draw. */
    box-shadow: 0 2px 4px #0003;
  }
  dialog::backdrop {
    background: none;
  }
  div {
    min-width: 150px;
    padding: 5px;
  }
</style>
