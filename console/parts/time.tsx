import { span } from '../../shared/text.ts';
import { now, useNow } from '../data/clock.ts';
import { clockTime, countdown } from '../format.ts';
import { Icon } from './icon.tsx';

const URGENT_MS = 5 * 60_000;

function Stamp({ at, text }: { at: string | number; text: string }) {
  const iso = new Date(at).toJSON();
  // A time copied from a log or a change file may be no date at all.
  if (!iso) return <span>{at}</span>;
  return (
    <time dateTime={iso} title={iso}>
      {text}
    </time>
  );
}

export function Time({ at }: { at: string | number }) {
  return <Stamp at={at} text={clockTime(at, now())} />;
}

export function Ago({ at }: { at: string }) {
  const ms = useNow(10_000) - Date.parse(at);
  if (Math.abs(ms) < 10_000) return <Stamp at={at} text="just now" />;
  return <Stamp at={at} text={ms > 0 ? `${span(ms)} ago` : `in ${span(-ms)}`} />;
}

/** `09:41 · 3 min ago`, for lining an incident up with a page, a graph or a chat. */
export function TimeAndAge({ at }: { at: string }) {
  return (
    <span class="dotted">
      <Stamp at={at} text={clockTime(at, useNow(10_000), 'short')} />
      <Ago at={at} />
    </span>
  );
}

export function TimeLeft({ until }: { until: string }) {
  const ms = Date.parse(until) - useNow(1000);
  return (
    <span class={`time-left ${ms < URGENT_MS ? 'bad' : 'warn'}`} role="timer" title={`Expires at ${until}`}>
      <Icon name="clock" />
      {ms > 0 ? `${countdown(ms)} left` : 'Time is up'}
    </span>
  );
}
