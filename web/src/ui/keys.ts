// SPDX-License-Identifier: Apache-2.0
import { useLayoutEffect } from 'preact/hooks';

/** Keys that work wherever the focus is, unless a field or the focused control takes them. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const typing =
        event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      const action = actions[event.key];
      if (
        !action ||
        typing ||
        event.defaultPrevented ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey
      )
        return;
      if (document.querySelector('dialog[open]')) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}

/** Hands a key to the view's main table or drawing, unless the focus is in one already. */
export function sendToView(key: string): void {
  if (document.activeElement?.matches('[role=grid], [role=application]')) return;
  const target = document.querySelector<HTMLElement>('main .primary');
  target?.focus();
  target?.dispatchEvent(new KeyboardEvent('keydown', { key }));
}
