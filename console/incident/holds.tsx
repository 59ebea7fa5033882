import { useState } from 'preact/hooks';
import { useNow } from '../data/clock.ts';
import { useMayChange, useSignedIn } from '../data/signed-in.ts';
import { Callout } from '../parts/callout.tsx';
import { Confirm } from '../parts/confirm.tsx';
import { Time } from '../parts/time.tsx';
import { isOver, standingHolds } from './ended.ts';
import type { ChangeProps } from './props.ts';

/** Who is handling the incident's resources now. Any approver can release a hold, as its holder may have gone to bed. */
export function Holds({ incident, change }: ChangeProps) {
  const { api, session } = useSignedIn();
  const mayChange = useMayChange(incident.service);
  const [releasing, setReleasing] = useState<string>();
  const { takenOver } = incident;
  const holds = standingHolds(incident.holds, useNow(10_000));

  return (
    <>
      {takenOver && holds.length === 0 && <p class="muted">The hold of {takenOver.by} has ended.</p>}
      {holds.map(({ by, until }) => (
        <Callout
          key={by}
          tone="busy"
          icon="person"
          title={isOver(incident) ? `The hold of ${by} still stands` : `${by} is handling this`}
        >
          <p>
            New proposals are held until <Time at={until} />.
          </p>
          {mayChange && (
            <button type="button" class="button" onClick={() => setReleasing(by)}>
              Release the hold
            </button>
          )}
        </Callout>
      ))}
      {releasing !== undefined && (
        <Confirm
          title={releasing === session.name ? 'Release your hold?' : `Release the hold of ${releasing}?`}
          verb="Release"
          send={() => change(api.release(incident.id, releasing))}
          onClose={() => setReleasing(undefined)}
        >
          <p class="muted">
            Unless someone else holds it, Pizarra may propose fixes and page again. An alarm that does not clear gets a
            new incident.
          </p>
        </Confirm>
      )}
    </>
  );
}
