import type { Incident } from '../../shared/contract/incident.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { useLive } from '../data/use-live.ts';
import { appearanceOf, Badge } from '../parts/badge.tsx';
import { links } from '../routes.ts';

/** The incident whose fix a follower waits for, and how far that fix has come. */
export function Leader({ incident: { ending }, id }: { incident: Incident; id: string }) {
  const { api } = useSignedIn();
  const { value: leader } = useLive(
    `${id} ${ending?.at}`,
    () => api.incident(id),
    () => (ending ? undefined : 3000),
  );
  const toDecide = !ending && leader?.status === 'awaiting-approval';
  return (
    <>
      {leader && (
        <p class="line">
          <span>
            The incident of <strong>{leader.service}</strong>
            {leader.proposal && `, with the fix ${leader.proposal.action}`}
          </span>
          <Badge {...appearanceOf(leader)} />
        </p>
      )}
      <a class={toDecide ? 'button primary' : 'button'} href={links.incident(id)}>
        Open the incident that it {ending ? 'followed' : 'follows'}
      </a>
    </>
  );
}
