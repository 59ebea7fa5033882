import { auditChain } from '../blackboard/chain.ts';
import type { Entry } from '../blackboard/entry.ts';
import type { Incident } from '../contract/incident.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';
import type { Plan } from '../incident/proposal.ts';
import { aftermathOf, isWaiting, noteWords, purposeWords, termsOf } from '../incident/terms.ts';
import { span } from '../text.ts';
import { whyItEnded } from '../views/as-of-then.ts';
import { confidenceWithAuthor, summaryWithAuthor } from '../views/model-words.ts';
import { actionEndWords, fixOf, moment } from './events.ts';
import { causeSection, checksTable, evidenceSection } from './findings.ts';
import { blocks, code, joined, list, type Markdown, md, type Optional, quotation, section, table } from './markdown.ts';
import { timelineOf } from './timeline.ts';

const VERDICTS = { right: 'The diagnosis was right', wrong: 'The diagnosis was wrong', 'false-alarm': 'False alarm' };

/** A post-incident report in Markdown. Alarm, log, model and people's text is escaped, and so stays text. */
export function reportOf(incident: Incident, entries: readonly Entry[]): string {
  const report = blocks(
    md`# Incident report: ${incident.service}`,
    overview(incident),
    chainSection(incident),
    section(md`## Timeline`, timelineOf(entries, Boolean(incident.proposal?.chosenBy))),
    causeSection(incident),
    evidenceSection(incident),
    decisionSection(incident),
    resultSection(incident),
    notesSection(incident),
    recordSection(incident, entries),
  );
  return `${report}\n`;
}

function overview(incident: Incident): Optional<Markdown> {
  const { id, status, openedAt, ending, diagnosis, judgement, followers, after, purpose } = incident;
  const standing = isWaiting(incident) ? "waiting for another incident's fix" : status;
  const opener = [after && md`after ${code(after)}`, purpose && purposeWords(purpose)];
  return list([
    md`**Incident:** ${code(id)}`,
    ending ? md`**Status:** ${status}` : md`**Status:** ${standing}. It is still open, so this report is not final.`,
    diagnosis && causeLine(diagnosis, judgement !== null && judgement.verdict !== 'right'),
    judgement?.realCause && md`**Real cause:** ${code(judgement.realCause)}, says ${code(judgement.by)}`,
    judgement && !judgement.realCause && md`**${VERDICTS[judgement.verdict]},** says ${code(judgement.by)}`,
    joined([md`**Opened:** ${moment(openedAt)} UTC`, ...opener], ', '),
    ending && md`**Ended:** ${moment(ending.at)} UTC, after ${span(Date.parse(ending.at) - Date.parse(openedAt))}`,
    ...aftermathOf({ ...incident, judgement: null }, (at) => `${moment(at)} UTC`),
    followers.length > 0 &&
      md`**Also affected:** ${followers.map((one) => (one.status ? `${one.service} (${one.status})` : one.service)).join(', ')}`,
  ]);
}

/** A cause that a person has overruled must not head the report as if it stood. */
function causeLine(diagnosis: Diagnosis, isOverruled: boolean): Markdown {
  const label = isOverruled ? md`**Pizarra thought:**` : md`**Cause:**`;
  const sureness = diagnosis.cause === 'inconclusive' ? '' : `(${confidenceWithAuthor(diagnosis)})`;
  return joined([label, summaryWithAuthor(diagnosis), sureness]);
}

/** A follow-up's own times and evidence are only part of the outage. */
function chainSection({ id, chain }: Incident): Optional<Markdown> {
  const rows = chain.map((step) => [
    joined([code(step.id), step.id === id && '(this report)']),
    moment(step.openedAt),
    step.action ? joined([step.purpose?.kind === 'undo' && 'The undo of', code(step.action)]) : 'Nothing',
    joined([md`**${step.status}**`, step.ending && whyItEnded(step.ending)], ': '),
  ]);
  return section(md`## The whole story`, table(['Incident', 'Opened (UTC)', 'Proposed', 'Result'], rows));
}

function decisionSection(incident: Incident): Optional<Markdown> {
  const { runbook } = incident;
  return section(
    md`## Proposal and decision`,
    ...proposalBlocks(incident),
    section(md`### The runbook's notes`, ...(runbook?.notes ?? []).map(quotation)),
  );
}

function proposalBlocks({ proposal, outcome, approvals, runbook, follows }: Incident): Optional<Markdown>[] {
  if (proposal) {
    const decision = outcome
      ? joined([md`The proposal was **${outcome.result}**`, outcome.by && md`by ${code(outcome.by)}`])
      : md`Nobody has decided. The proposal expires`;
    return [
      md`Pizarra proposed ${fixOf(proposal)}: ${proposal.summary}`,
      list([...planItems(proposal), ...termsOf(proposal), md`Digest: ${code(proposal.digest)}`]),
      list(approvals.map(({ by, at }) => md`${code(by)} approved at ${moment(at)} UTC.`)),
      outcome?.result === 'expired'
        ? md`Nobody decided, and the proposal **expired** at ${moment(outcome.at)} UTC.`
        : md`${decision} at ${moment(outcome?.at ?? proposal.expiresAt)} UTC.`,
      outcome?.reason && blocks('Reason:', quotation(outcome.reason)),
    ];
  }
  if (follows) return [md`This incident follows ${code(follows)}, whose report has the proposal and the decision.`];
  const plan = runbook?.wouldPropose;
  if (!plan) return [md`Nothing was proposed.`];
  return [
    md`Pizarra only observes here. It would have proposed ${code(plan.action)}: ${plan.summary}`,
    list(planItems(plan)),
  ];
}

function planItems({ target, before, after, details, sideEffects }: Plan) {
  return [
    md`Target: ${code(target)}`,
    before && md`Before: ${before}`,
    after && md`After: ${after}`,
    ...details,
    ...sideEffects.map((effect) => md`Side effect: ${effect}`),
  ];
}

function resultSection({ action, verification, latestChecks, ending }: Incident): Optional<Markdown> {
  const last = verification.at(-1);
  const [checked] = latestChecks;
  const isBefore = action && !last;
  const noAction = ending ? 'Pizarra ran no action for this incident.' : 'No action has run yet.';
  return section(
    md`## Result`,
    ending && md`The incident ended as **${ending.status}**. ${whyItEnded(ending)}`,
    list([
      action ? md`The action started at ${moment(action.startedAt)} UTC.` : noAction,
      action?.end && actionEndWords(action.end),
      last && md`Verification: ${last.streak} of ${last.needed} passes in a row.`,
      ...(last?.waitingFor ?? []).map((what) => md`Not passed: ${what}`),
    ]),
    section(
      md`### The latest checks`,
      checked && md`At ${moment(checked.at)} UTC${isBefore ? ', before the action' : ''}.`,
      checksTable(latestChecks),
    ),
  );
}

function notesSection({ notes }: Incident): Optional<Markdown> {
  const items = notes.map(({ text, ...note }) =>
    blocks(joined([md`${code(note.by)}, ${moment(note.at)} UTC:`, noteWords(note)]), text && quotation(text)),
  );
  return section(md`## Notes`, ...items);
}

function recordSection({ id }: Incident, entries: readonly Entry[]): Optional<Markdown> {
  const head = entries.at(-1);
  if (!head) return undefined;
  const { ok, reason = '' } = auditChain(id, entries);
  return section(
    md`## Record`,
    md`This report was made from the blackboard up to entry ${head.seq}, whose hash is ${code(head.hash)}.`,
    ok ? 'The hash chain holds up to that entry.' : md`**The hash chain is broken:** ${reason}.`,
  );
}
