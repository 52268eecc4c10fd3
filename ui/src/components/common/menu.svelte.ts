export interface MenuItem {
  id: string;
  label: string;
  chosen?: boolean;
  /** Whether a line stands above it. */
  startsGroup?: boolean;
  act: () => unknown;
}

/** The items of a menu, of which some may not apply. */
export type MenuItems = (MenuItem | false)[];

class ContextMenu {
  current = $state.raw<{ at: DOMRect; items: MenuItems } | null>(null);

  /** The innermost element that has a menu gets the click. */
  open(event: MouseEvent, items: MenuItems): void {
    if (event.defaultPrevented) return;
    event.preventDefault();
    this.current = { at: new DOMRect(event.clientX, event.clientY), items };
  }
}

export const contextMenu = new ContextMenu();
