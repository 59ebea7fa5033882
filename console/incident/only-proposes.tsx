import type { Incident } from '../../shared/contract/incident.ts';
import { inWords } from '../format.ts';
import { Callout } from '../parts/callout.tsx';

/** What to expect of picking an action or asking for an undo. */
export function OnlyProposes({ holds }: Pick<Incident, 'holds'>) {
  const holders = new Set(holds.map(({ by }) => by));
  return (
    <>
      <p class="muted">
        This only proposes: nothing runs until it is approved. A proposal that is waiting is withdrawn.
      </p>
      {holders.size > 0 && (
        <Callout tone="warn" icon="person" title="Release the hold first">
          Nothing is proposed while this is held by {inWords(holders)}.
        </Callout>
      )}
    </>
  );
}
