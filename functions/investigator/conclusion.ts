import * as z from 'zod';
import { newestLooks } from '../../shared/evidence/evidence.ts';
import { asSeen } from '../../shared/evidence/own-fault.ts';
import type { Cause } from '../../shared/incident/causes.ts';
import { causeSchema } from '../../shared/incident/causes.ts';
import type { Citation, Diagnosis } from '../../shared/incident/diagnosis.ts';
import type { InvestigationEnd } from '../../shared/incident/investigation.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import { dependenciesWithRole } from '../../shared/resources/describe.ts';
import { contradiction } from '../../shared/rules/ruled-out.ts';
import { fitDiagnosis } from '../../shared/rules/size.ts';
import { clip, printable } from '../../shared/text.ts';
import { valueAt } from '../../shared/value-at.ts';
import { failedChecks } from '../../shared/views/model-words.ts';
import type { CaseFile } from './case-file.ts';
import { falseHealthClaims } from './health-claims.ts';

const SHORTEST_EXCERPT = 12;
// An id or a time is always "true", and shows nothing.
const CITABLE = /^(?:summary|ok|data\.(?!kind$).+)$/;

const quotationSchema = z.object({
  evidence: z.string().describe("The evidence's id."),
  path: z.string().describe('A dotted path in it, such as summary, data.statusCode or data.patterns.0.count.'),
  value: z.union([z.string(), z.number(), z.boolean(), z.null()]).describe('The value there, copied exactly.'),
  note: z.string().optional().describe('What it shows, in a few words.'),
});

export const conclusionSchema = z.object({
  cause: causeSchema,
  subject: z.string().describe('The name of the service or the dependency at fault.'),
  summary: z.string().trim().min(1).describe('What is wrong, in one or two sentences.'),
  answer: z.string().optional().describe("The answer to the engineer's question, if there is one."),
  citations: z.array(quotationSchema).max(8),
});

export type Verdict = { readonly rejected: string } | Pick<InvestigationEnd, 'answer' | 'conclusion'>;

/** Holds a model's conclusion against the evidence. What is accepted is never more than `suspected`. */
export function checkConclusion(file: CaseFile, given: unknown): Verdict {
  const { data, error } = conclusionSchema.safeParse(given);
  if (error) return { rejected: `The conclusion is malformed. ${z.prettifyError(error)}` };
  const { cause, subject, summary } = data;
  const readings = data.citations.map((quotation) => readQuotation(file, quotation));
  const words = [summary, data.answer, ...data.citations.map(({ note }) => note)];
  const namesFault = cause !== 'inconclusive' && cause !== 'no-fault';
  const faults = [
    ...readings.filter((reading) => typeof reading === 'string'),
    ...falseHealthClaims(file, words, namesFault ? subject : undefined),
    ...(cause === 'inconclusive' ? [] : causeFaults(file, cause, subject, readings.length)),
  ];
  if (faults.length > 0) return { rejected: faults.join(' ') };

  const answer = clip(printable(data.answer?.trim() || summary), 2000);
  // A model's word must not end an incident as healthy.
  if (!namesFault) return { answer };
  const citations = readings.filter((reading) => typeof reading !== 'string');
  const rules = besideTheRules(file.diagnosis, cause, subject);
  const conclusion = fitDiagnosis({
    cause,
    subject,
    confidence: 'suspected',
    by: 'model',
    summary,
    citations,
    ...rules,
  });
  return { answer, conclusion };
}

/** The citation with the evidence's own value in it, or what is wrong with the model's. */
function readQuotation(file: CaseFile, quotation: z.infer<typeof quotationSchema>): Citation | string {
  const id = quotation.evidence;
  const path = quotation.path.replace(/\[(\d{1,6})\]/g, '.$1');
  const evidence = file.evidence.find((item) => item.id === id);
  if (!evidence) return `There is no evidence ${shown(id)}.`;
  if (asSeen(evidence).status === 'failed') return `${id} could not be gathered, so it shows nothing.`;
  const failedSince = evidence.ok && failedChecks(file.evidence).find(({ probe }) => probe === evidence.probe);
  if (failedSince) return `${id} passed, but the same check has failed since: see ${failedSince.id}.`;
  const { data: value, success } = quotationSchema.shape.value.safeParse(valueAt(evidence, path));
  if (!success || !CITABLE.test(path)) return `${id} has no single value to cite at ${shown(path)}.`;
  if (!matches(quotation.value, value)) return `${id} has ${shown(value)} at ${path}, not ${shown(quotation.value)}.`;
  const kept = typeof value === 'string' && value.length > 1000 ? quotation.value : value;
  return { evidence: id, path, value: kept, note: quotation.note ?? '' };
}

/** A number may be quoted as text, and a long text in part: the model may have been shown only its start. */
function matches(quoted: Citation['value'], actual: Citation['value']): boolean {
  if (String(quoted) === String(actual)) return true;
  if (typeof quoted !== 'string' || typeof actual !== 'string') return false;
  const excerpt = quoted.replace(/…$/, '').trim();
  return excerpt.length >= SHORTEST_EXCERPT && actual.includes(excerpt);
}

function* causeFaults(file: CaseFile, cause: Cause, subject: string, citations: number): Generator<string> {
  const { service, diagnosis } = file;
  if (citations === 0) yield 'Cite at least one value from the evidence.';
  const subjects = subjectsFor(file, cause);
  if (!subjects.includes(subject)) yield `The subject of ${cause} must be one of: ${subjects.join(', ')}.`;
  if (cause === 'no-fault') {
    if (diagnosis?.cause !== 'no-fault') yield 'Only the checks can show that there is no fault, and they do not.';
    return;
  }
  const against = contradiction({ service, evidence: newestLooks(file.evidence) }, cause, subject);
  if (against) yield `A direct check rules out ${cause} for ${subject}: ${against.reason}`;
}

export function subjectsOf({ service, evidence }: CaseFile): string[] {
  const configured = [service.name, ...Object.keys(service.dependencies), ...service.calls];
  return [...new Set([...configured, ...evidence.map(({ subject }) => subject)])];
}

/** Otherwise a cause could be put on a subject that no check covers, and so escape the one that rules it out. */
function subjectsFor(file: CaseFile, cause: Cause): string[] {
  const stores = dependenciesWithRole(file.service, 'database', 'cache');
  return subjectsOf(file).filter((subject) => {
    if (!dependencyNamed(file.service, subject)) return true;
    return cause.startsWith('database-') ? stores.includes(subject) : cause !== 'service-down';
  });
}

/** What the rules suspected, ruled out and could not see stays in view. */
function besideTheRules(
  rules: Diagnosis | undefined,
  cause: Cause,
  subject: string,
): Pick<Diagnosis, 'alternatives' | 'ruledOut' | 'gaps'> {
  const alternatives = (rules ? [rules, ...rules.alternatives] : [])
    .filter((other) => other.cause !== 'inconclusive' && other.cause !== 'no-fault')
    .filter((other) => other.cause !== cause || other.subject !== subject)
    .map(({ cause, subject, confidence, summary }) => ({ cause, subject, confidence, summary }));
  return { alternatives, ruledOut: rules?.ruledOut ?? [], gaps: rules?.gaps ?? [] };
}

function shown(value: unknown): string {
  return clip(JSON.stringify(value), 120);
}
