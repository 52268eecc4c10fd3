<!-- A panel beside a point or a button. As a modal dialog, it keeps the focus and closes on Escape. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    at: DOMRect;
    onclose: () => void;
    children: Snippet<[() => void]>;
  }

  const MARGIN = 8;

  const { label, at, onclose, children }: Props = $props();
  let dialog: HTMLDialogElement;

  function place(panel: HTMLDialogElement): void {
    panel.showModal();
    const { offsetWidth: width, offsetHeight: height } = panel;
    const x = at.left + width + MARGIN < innerWidth ? at.left : at.right - width;
    const y = at.bottom + height + MARGIN < innerHeight ? at.bottom + 4 : at.top - height - 4;
    panel.style.left = `${Math.max(MARGIN, x)}px`;
    panel.style.top = `${Math.max(MARGIN, y)}px`;
  }

  function close(): void {
    dialog.close();
    onclose();
  }

  function closeIfOutside(event: MouseEvent): void {
    if (event.target !== dialog) return;
    event.preventDefault();
    close();
  }
</script>

<dialog
  bind:this={dialog}
  aria-label={label}
  {onclose}
  onclick={closeIfOutside}
  oncontextmenu={closeIfOutside}
  {@attach place}
>
  <div>{@render children(close)}</div>
</dialog>

<style>
  dialog {
    position: fixed;
    inset: 0 auto auto 0;
    max-width: 440px;
    max-height: calc(100vh - 16px);
    margin: 0;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
    color: var(--ink);
    font: 13.5px/1.4 var(--sans);
    white-space: normal;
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
