import { type History, type PastIncident, tellOf } from '../../shared/incident/history.ts';
import { plural } from '../../shared/text.ts';
import { asOfThen } from '../../shared/views/as-of-then.ts';
import { nameOfCause } from '../causes.ts';
import { useNow } from '../data/clock.ts';
import { clockTime } from '../format.ts';
import { Callout } from '../parts/callout.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';

const RECENT_MS = 24 * 3_600_000;

const SETBACKS: readonly PastIncident['result'][] = ['rejected', 'failed', 'unverified', 'unknown', 'undone'];

interface HistoryProps {
  action: string;
  history: History;
}

/** What speaks against approving: any fix's setback in the last day, and this fix's if it was the last thing to happen to it. */
function setbacksIn({ action, history: { recent } }: HistoryProps, now: number): PastIncident[] {
  const last = recent.find((past) => past.action === action && past.result !== 'not-run');
  return recent.filter(
    (past) => SETBACKS.includes(past.result) && (past === last || now - Date.parse(past.at) < RECENT_MS),
  );
}

export function Setbacks(props: HistoryProps) {
  const now = useNow(10_000);
  const setbacks = setbacksIn(props, now);
  if (setbacks.length === 0) return null;
  const own = setbacks.find(({ action }) => action === props.action);
  const what = (own ?? setbacks[0])?.result === 'rejected' ? 'was rejected before' : 'did not work out before';
  return (
    <Callout tone={own ? 'bad' : 'warn'} icon="warning" title={`${own ? 'This' : 'Another'} fix ${what}`}>
      <PastIncidents past={setbacks} now={now} />
    </Callout>
  );
}

/** The action's count, and the earlier incidents that `Setbacks` leaves. */
export function Precedents(props: HistoryProps) {
  const now = useNow(10_000);
  const { ran, resolved, recent } = props.history;
  const setbacks = setbacksIn(props, now);
  const others = recent.filter((past) => !setbacks.includes(past));
  if (ran === 0 && others.length === 0) return null;
  return (
    <Callout tone="plain" icon="clock" title="Before, on this resource and cause">
      <p>
        {props.action} {ran > 0 ? `ran ${plural(ran, 'time')}, resolved ${resolved}.` : 'had not run.'}
      </p>
      <PastIncidents past={others} now={now} />
    </Callout>
  );
}

function PastIncidents({ past, now }: { past: readonly PastIncident[]; now: number }) {
  if (past.length === 0) return null;
  return (
    <ul class="bullets">
      {past.map((one) => (
        <li key={one.incident} class="prose">
          {wholeWords(
            tellOf(
              one.result === 'not-run' ? { ...one, reason: one.reason && asOfThen(one.reason) } : one,
              new Date(now),
              clockTime(one.at, now, 'short'),
            ),
          )}{' '}
          <a href={links.incident(one.incident)}>See the incident</a>
          {one.falseAlarm && <p>It was a false alarm.</p>}
          {one.wrong && !one.realCause && <p>The diagnosis was wrong.</p>}
          {one.realCause && <p>The real cause was {nameOfCause(one.realCause)}.</p>}
          {one.notes.map(({ by, text }) => (
            <p>{wholeWords(`${by} noted: ${text}`)}</p>
          ))}
        </li>
      ))}
    </ul>
  );
}
