import type { Incident } from '../../shared/contract/incident.ts';
import {
  CONCLUDE,
  type InvestigationEnd,
  type ModelCall,
  type ModelTurn,
} from '../../shared/incident/investigation.ts';
import { clip, oneLine, plural } from '../../shared/text.ts';
import { reasonOfEnd } from '../../shared/views/model-words.ts';
import { markOf, section } from './layout.ts';

/** What the model did, turn by turn, and its answer. Empty for an incident that no model looked at. */
export function renderTrace(incident: Incident): string {
  const { investigation } = incident;
  if (!investigation) return '';
  const { question, turns, end } = investigation;
  return [
    ...section('Question', [question]),
    ...turns.map((turn) => renderTurn(incident, turn)),
    ...(end ? renderEnd(end, incident) : []),
  ].join('\n\n');
}

function renderTurn(incident: Incident, { turn, model, tokens, text, calls, rejected }: ModelTurn): string {
  const heading = `Turn ${turn} (${oneLine(model)}, ${plural(tokens.input + tokens.output, 'token')})`;
  const lines = [
    ...(text.trim() ? [`"${clip(oneLine(text), 300)}"`] : []),
    ...calls.flatMap((call) => linesOf(incident, call)),
    ...(rejected ? [`  ✗ Not accepted: ${oneLine(rejected)}`] : []),
  ];
  return [heading, ...lines.map((line) => `  ${line}`)].join('\n');
}

function linesOf({ evidence }: Incident, call: ModelCall): string[] {
  const results = evidence
    .filter(({ round }) => round === call.round)
    .map((item) => `  ${markOf(item)} ${oneLine(`${item.id}: ${item.summary}`)}`);
  const asked = clip(oneLine(`${call.name} ${JSON.stringify(call.arguments)}`), call.name === CONCLUDE ? 110 : 400);
  return [`> ${asked}`, ...(call.refused ? [`  ✗ Refused: ${clip(oneLine(call.refused), 300)}`] : results)];
}

function renderEnd(end: InvestigationEnd, { evidence }: Incident): string[] {
  const { result, answer } = end;
  const reason = reasonOfEnd(end, evidence);
  if (answer === undefined) return section(`No answer from the model (${result})`, [reason]);
  return section("The model's answer", [...answer.split('\n').filter((line) => line.trim()), `(${reason})`]);
}
