import type { Incident } from '../../shared/contract/incident.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { useMayChange, useSignedIn } from '../data/signed-in.ts';
import { useRequest } from '../data/use-request.ts';
import { Refused } from '../parts/callout.tsx';
import { textOf } from '../parts/confirm.tsx';
import { FormButton, type Weight } from '../parts/form-button.tsx';
import { Icon } from '../parts/icon.tsx';
import { wholeWords } from '../parts/words.tsx';
import { isOver } from './ended.ts';
import { OnlyProposes } from './only-proposes.tsx';
import type { ChangeProps } from './props.ts';
import { TakeOver } from './take-over.tsx';
import { Undo, UndoEarlier } from './undo.tsx';

type StepProps = ChangeProps & { weight: Weight };

/** The one step to point at, where the incident has been left to a person. */
function likeliestStep({ needsPerson, holds, undo, diagnosis, proposal }: Incident, canPick: boolean) {
  if (!needsPerson || holds.length > 0) return undefined;
  if (undo?.offered) return 'undo';
  const isUnsure = diagnosis?.confidence === 'suspected' || diagnosis?.cause === 'inconclusive';
  return canPick && isUnsure && !proposal ? 'pick' : 'take-over';
}

/** What a person can do, other than deciding. */
export function NextSteps({ incident, change }: ChangeProps) {
  const { api, session } = useSignedIn();
  const mayChange = useMayChange(incident.service);
  const looking = useRequest();
  const { id, service, ending, next, needsPerson, undo } = incident;
  const likeliest = likeliestStep(incident, Boolean(session.actions[service]?.length));
  const usual = needsPerson ? 'usual' : 'quiet';
  const props = (step: typeof likeliest, otherwise: Weight = usual) =>
    ({ incident, change, weight: step === likeliest ? 'primary' : otherwise }) as const;

  const noUndo = ending && undo?.reason && !undo.offered && (
    <p class="muted small">No undo: {wholeWords(undo.reason)}</p>
  );
  if (!mayChange) return <>{noUndo}</>;

  return (
    <>
      {likeliest === 'pick' && <p>The rules confirm no cause. If you know what will help, pick it.</p>}
      {likeliest === 'undo' && <p>The fix did not help. Pizarra can put back what it changed.</p>}
      <div class="next-steps">
        <Undo {...props('undo', isOver(incident) ? 'quiet' : 'usual')} />
        <TakeOver {...props('take-over', 'usual')} />
        {!undo?.offered && <UndoEarlier incident={incident} change={change} />}
        <PickAction {...props('pick')} />
        {ending && !next && (
          <button
            type="button"
            class={`button ${usual}`}
            aria-busy={looking.busy}
            onClick={() => looking.send(() => change(api.followUp(id)))}
          >
            <Icon name="eye" />
            Look again
          </button>
        )}
        <MarkFixed incident={incident} change={change} weight={usual} />
      </div>
      <Refused reason={looking.refusal} />
      {noUndo}
    </>
  );
}

function PickAction({ incident: { id, service, status, ending, next, holds }, change, weight }: StepProps) {
  const { api, session } = useSignedIn();
  const actions = session.actions[service] ?? [];
  const waits = status === 'awaiting-approval';
  return (
    <FormButton
      label={waits ? 'Pick another action' : 'Pick an action'}
      icon="list"
      weight={weight}
      offered={actions.length > 0 && !next && (waits || ending !== null)}
      title={`Pick an action for ${service}`}
      verb="Propose it"
      send={(form) => change(api.followUp(id, String(form.get('action'))))}
    >
      <div role="radiogroup" aria-label="Action">
        {actions.map(({ name, type }) => (
          <label key={name} class="choice">
            <input type="radio" name="action" value={name} required defaultChecked={actions.length === 1} />
            <span>
              <strong>{name}</strong> <span class="muted small">{type}</span>
            </span>
          </label>
        ))}
      </div>
      <p class="muted">Pizarra looks again, and shows the exact plan with your name on it.</p>
      <OnlyProposes holds={holds} />
    </FormButton>
  );
}

function MarkFixed({ incident: { id, ending, next, markedFixed, judgement }, change, weight }: StepProps) {
  const { api } = useSignedIn();
  const endedBadly = ending !== null && !isHealthy(ending.status);
  return (
    <FormButton
      label="Mark it fixed"
      icon="check"
      weight={weight}
      offered={endedBadly && !next && !markedFixed && judgement?.verdict !== 'false-alarm'}
      title="Mark it fixed?"
      verb="Mark as fixed"
      send={(form) => change(api.addNote(id, { fixed: true, text: textOf(form, 'text') }))}
    >
      <p class="muted">It no longer needs a person, on your word: Pizarra checks nothing. This cannot be taken back.</p>
      <label class="field">
        What fixed it? (optional)
        <textarea name="text" rows={3} maxLength={2000} />
      </label>
    </FormButton>
  );
}
