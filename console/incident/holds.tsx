import { useState } from 'preact/hooks';
import { useSignedIn } from '../data/signed-in.ts';
import { Callout } from '../parts/callout.tsx';
import { Confirm } from '../parts/confirm.tsx';
import { Time } from '../parts/time.tsx';
import type { ChangeProps } from './props.ts';

/** Who is handling the incident's resources now. Any approver can release a hold, as its holder may have gone to bed. */
export function Holds({ incident, change }: ChangeProps) {
  const { api, session } = useSignedIn();
  const [releasing, setReleasing] = useState<string>();
  const { holds, takenOver } = incident;
  // They come longest first, and one release ends all of a person's.
  const longest = holds.filter(({ by }, index) => holds.findIndex((other) => other.by === by) === index);

  return (
    <>
      {takenOver && holds.length === 0 && <p class="muted">The hold of {takenOver.by} has ended.</p>}
      {longest.map(({ by, until }) => (
        <Callout key={by} tone="busy" icon="person" title={`${by} is handling this`}>
          <p>
            New proposals are held until <Time at={until} />.
          </p>
          {session.mayDecide && (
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
