import type { Incident } from '../../shared/contract/incident.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { useLive } from '../data/use-live.ts';
import { FormButton, type Weight } from '../parts/form-button.tsx';
import { wholeWords } from '../parts/words.tsx';
import { OnlyProposes } from './only-proposes.tsx';
import type { ChangeProps } from './props.ts';

interface UndoProps extends ChangeProps {
  weight: Weight;
  /** The incident whose action is undone, if that is an earlier one of the chain. */
  of?: Incident;
}

export function Undo({ incident, change, weight, of = incident }: UndoProps) {
  const { api } = useSignedIn();
  const { id, undo, proposal } = of;
  return (
    <FormButton
      label={of === incident ? 'Undo' : `Undo ${proposal?.action}`}
      icon="undo"
      weight={weight}
      offered={undo?.offered === true}
      title={`Undo ${proposal?.action}?`}
      verb="Propose the undo"
      send={() => change(api.undo(id))}
    >
      {proposal?.undo && <p class="prose">{wholeWords(proposal.undo.summary)}</p>}
      <p class="muted">Pizarra refuses if it finds that the resource has been changed since.</p>
      <OnlyProposes holds={incident.holds} />
    </FormButton>
  );
}

/** Whoever is led on to the next fix must still be able to take back the one that did not help. */
export function UndoEarlier({ incident, change }: ChangeProps) {
  const { api } = useSignedIn();
  const { id, chain, status, needsPerson, purpose } = incident;
  const isWanted = purpose?.kind !== 'undo' && (needsPerson || status === 'awaiting-approval');
  const unhelpful = chain.filter((step) => isWanted && step.id !== id && step.action && step.status === 'escalated');
  const ids = unhelpful.map((step) => step.id);
  const earlier = useLive(
    `${ids} ${status}`,
    async () => (await Promise.all(ids.map((one) => api.incident(one)))).findLast(({ undo }) => undo?.offered),
    () => 30_000,
  );
  return earlier.value ? <Undo incident={incident} of={earlier.value} change={change} weight="usual" /> : null;
}
