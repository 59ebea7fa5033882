import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import { messageOf } from '../../shared/errors.ts';
import type { Live } from '../data/use-live.ts';
import { Callout } from './callout.tsx';
import { Icon, type IconName } from './icon.tsx';
import { Time } from './time.tsx';

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty card">
      <span class="disc plain">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function Loading({ what }: { what: string }) {
  return (
    <div class="skeleton card" role="status">
      <span class="unseen">Loading {what}</span>
      <i />
      <i />
      <i />
    </div>
  );
}

const OutOfDate = createContext(false);

/** Goes before the status of something under way, which may have moved on while the page cannot be refreshed. */
export function LastKnown() {
  return useContext(OutOfDate) ? <span class="last-known">Last known: </span> : null;
}

interface LoadedProps<Value> {
  live: Live<Value>;
  /** As in "Could not load …". */
  what: string;
  children?: (value: Value) => ComponentChildren;
}

/** A live value's loading and error states. What can no longer be refreshed stays, and says how old it is. */
export function Loaded<Value>({ live, what, children }: LoadedProps<Value>) {
  const { value, error, loadedAt = 0 } = live;
  if (value === undefined && !error) return <Loading what={what} />;
  if (value === undefined) {
    return (
      <Empty icon="warning" title={`Could not load ${what}`}>
        <p role="alert">{messageOf(error)}</p>
        <button type="button" class="button" onClick={live.reload}>
          Try again
        </button>
      </Empty>
    );
  }
  return (
    <>
      {error !== undefined && (
        <div class="toast">
          <Callout tone="warn" icon="warning" title="This page is out of date" role="alert">
            {messageOf(error)} This is how things stood at <Time at={loadedAt} />. Still trying.
          </Callout>
        </div>
      )}
      <OutOfDate.Provider value={error !== undefined}>{children?.(value)}</OutOfDate.Provider>
    </>
  );
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Pizarra`;
  }, [title]);
}
