import type { Plan } from '../../shared/incident/proposal.ts';
import { Callout } from '../parts/callout.tsx';
import { Facts, Lines } from '../parts/data.tsx';
import { Command, wholeWords } from '../parts/words.tsx';

/** One exact change, in full: nothing that an approval covers is cut or folded. */
export function PlanView({ plan }: { plan: Plan }) {
  return (
    <>
      <p class="plan-summary">{wholeWords(plan.summary)}</p>
      <Facts
        of={{
          Target: !plan.summary.endsWith(` ${plan.target}`) && <Command>{plan.target}</Command>,
          Before: plan.before && wholeWords(plan.before),
          After: plan.after && wholeWords(plan.after),
        }}
      />
      {plan.details.length > 0 && (
        <div class="code">
          <Lines lines={plan.details} />
        </div>
      )}
      {plan.sideEffects.length > 0 && (
        <Callout tone="warn" icon="warning" title="Side effects">
          <Lines lines={plan.sideEffects} />
        </Callout>
      )}
      {plan.undo && (
        <Callout
          tone="plain"
          icon={plan.undo.possible ? 'undo' : 'unseen'}
          title={plan.undo.possible ? 'Can be undone' : 'Cannot be undone'}
        >
          <p class="prose">{wholeWords(plan.undo.summary)}</p>
        </Callout>
      )}
    </>
  );
}

export function RunbookNotes({ notes }: { notes: readonly string[] }) {
  if (notes.length === 0) return null;
  return (
    <Callout tone="plain" icon="info" title="From the runbook">
      <Lines lines={notes} />
    </Callout>
  );
}
