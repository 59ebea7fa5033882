import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useUnfolded } from '../visits.ts';
import { Icon } from './icon.tsx';

interface DisclosureProps {
  summary: ComponentChildren;
  startsOpen?: boolean;
  /** Opens it and brings it into view, each time this becomes another object. */
  reveal?: object;
  children: ComponentChildren;
}

/** A row that opens. What is closed is not rendered, so a long list costs little. */
export function Disclosure({ summary, startsOpen = false, reveal, children }: DisclosureProps) {
  const [open, setOpen] = useState(startsOpen);
  const row = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    if (!reveal) return;
    setOpen(true);
    // The page is long enough to scroll only once the content is there.
    const frame = requestAnimationFrame(() => {
      row.current?.focus({ preventScroll: true });
      row.current?.scrollIntoView();
    });
    return () => cancelAnimationFrame(frame);
  }, [reveal]);

  return (
    <details
      class={reveal ? 'disclosure revealed' : 'disclosure'}
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary ref={row}>
        {summary}
        <Icon name="next" />
      </summary>
      {open && <div class="disclosed stack">{children}</div>}
    </details>
  );
}

/** The first few of a list, and a button for the rest. A list with a `name` is still whole after Back or a reload. */
export function useFirst<Item>(count: number, items: readonly Item[], noun: string, name?: string) {
  const [all, toggleAll] = useUnfolded(name);
  const toggle = items.length > count && (
    <button type="button" class="button quiet" aria-expanded={all} onClick={toggleAll}>
      {all ? `Show fewer ${noun}` : `Show all ${items.length} ${noun}`}
    </button>
  );
  return [all ? items : items.slice(0, count), toggle] as const;
}
