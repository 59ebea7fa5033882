import { useEffect, useRef, useState } from 'preact/hooks';
import { now } from './clock.ts';

/** A connection that hangs fails only after a long wait, during which an old value must not pass for a live one. */
const OVERDUE_MS = 10_000;

interface Snapshot<Value> {
  readonly value?: Value;
  readonly loadedAt?: number;
  /** Why the last read failed. An earlier value stays. */
  readonly error?: unknown;
}

export interface Live<Value> extends Snapshot<Value> {
  reload(): void;
  /** Shows the answer to a change at once. */
  replace(value: Value): void;
}

/**
 * Reads a value, and again after each pause for as long as the page is in view. `key` names what `load` reads: a new
 * key starts afresh. With no pause, the value is kept for good.
 */
export function useLive<Value>(
  key: string,
  load: () => Promise<Value>,
  pauseMs: (value: Value | undefined) => number | undefined,
): Live<Value> {
  const [shown, setShown] = useState<Snapshot<Value> & { key: string }>({ key });
  const controls = useRef<Pick<Live<Value>, 'reload' | 'replace'>>(null);

  useEffect(() => {
    let snapshot: Snapshot<Value> = {};
    let timer: ReturnType<typeof setTimeout> | undefined;
    // A slow read must not undo a newer one, nor bring back the buttons after a decision.
    let turn = 0;

    function supersede() {
      clearTimeout(timer);
      return ++turn;
    }
    function show(next: Snapshot<Value>) {
      supersede();
      snapshot = next;
      setShown({ ...next, key });
      const pause = pauseMs(next.value);
      if (pause === undefined) document.removeEventListener('visibilitychange', reloadIfInView);
      else timer = setTimeout(reloadIfInView, pause);
    }
    const replace = (value: Value) => show({ value, loadedAt: now() });
    function reload() {
      const mine = supersede();
      if (snapshot.value !== undefined)
        timer = setTimeout(
          () => setShown({ error: new Error('Pizarra is not answering.'), ...snapshot, key }),
          OVERDUE_MS,
        );
      load().then(
        (value) => mine === turn && replace(value),
        (error) => mine === turn && show({ ...snapshot, error }),
      );
    }
    function reloadIfInView() {
      if (!document.hidden) reload();
    }

    controls.current = { reload, replace };
    document.addEventListener('visibilitychange', reloadIfInView);
    reload();
    return () => {
      supersede();
      controls.current = null;
      document.removeEventListener('visibilitychange', reloadIfInView);
    };
  }, [key]);

  return {
    ...(shown.key === key && shown),
    reload: () => controls.current?.reload(),
    replace: (value) => controls.current?.replace(value),
  };
}
