// A citation is stored as a path into the evidence and the value there. People are shown neither as it is stored.
import type { Evidence } from '../evidence/evidence.ts';
import type { Recurrence } from '../evidence/logs.ts';
import type { Citation, Diagnosis } from '../incident/diagnosis.ts';
import { unitOf } from '../metrics/unit-of.ts';
import { measure } from '../metrics/units.ts';
import { clockTime } from '../rules/wording.ts';
import { oneLine, plural, sentenceCase, size, span, whole } from '../text.ts';
import { titleOf } from './title.ts';

export interface CitationWords {
  /** What was looked at: "Database db". */
  readonly source: string;
  readonly says: string;
  /** Another program's own words, which follow `says`. */
  readonly quote?: string;
  /** What a model made of the value. Nobody has checked that. */
  readonly remark?: string;
}

interface Shown {
  readonly value: string;
  readonly isQuote?: boolean;
  /** It needs no note or name before it. */
  readonly standsAlone?: boolean;
}

export function citationWords(citation: Citation, evidence: readonly Evidence[], by: Diagnosis['by']): CitationWords {
  const item = evidence.find(({ id }) => id === citation.evidence);
  const source = item ? titleOf(item) : citation.evidence;
  const { value, isQuote, standsAlone } = shown(citation, item);
  // A rule's note was written for that very value. A model's may say anything, so the value is named without it.
  const remark = (by === 'model' && oneLine(citation.note)) || undefined;
  const lead = sentenceOf(by === 'model' ? nameOf(citation.path, item) : citation.note);
  if (standsAlone) return { source, says: value, remark };
  if (by !== 'model' && (typeof citation.value === 'boolean' || repeats(citation, value)))
    return { source, says: lead };
  if (isQuote) return { source, says: `${lead}:`, quote: value, remark };
  // The value has its own unit now.
  return { source, says: `${lead.replace(/, in (?:seconds|ms),?/, '')}: ${value}`, remark };
}

/** On one line, for the terminal. */
export function citationLine({ source, says, quote, remark }: CitationWords): string {
  return `${says}${quote === undefined ? '' : ` "${quote}"`} [${source}]${remark ? ` The model's note: "${remark}"` : ''}`;
}

/** A path or a metric's name keeps its spelling. */
const sentenceOf = (text: string) => text.replace(/^[a-z]+(?= )/, sentenceCase);

/** The note gives the value already, perhaps rounded or in another unit. */
function repeats({ note, path, value }: Citation, shown: string): boolean {
  if (path.endsWith('Ms') && /\d ms$/.test(note)) return true;
  const words = ` ${note.replace(/[:,](?= )/g, '')} `;
  return [String(value), shown].some((form) => words.includes(` ${form} `));
}

/** The keys whose values are Pizarra's own codes, such as `full` or `tls`. */
const CODED = /\.(?:result|kind|unmet\.\d+|verdict|standing|consumer|paused|throttling\.reason|cause|signal)$/;

function shown({ path, value }: Citation, item: Evidence | undefined): Shown {
  const { data } = item ?? {};
  const steps = path.split('.');
  const index = Number(steps[2]);
  if (data?.kind === 'logs' && path.endsWith('.count')) {
    const { patterns, routes } = data;
    const [pattern, route] = [path === `data.patterns.${index}.count` && patterns[index], routes?.[index]];
    if (pattern) return counted('It was logged', pattern);
    if (path === `data.routes.${index}.failures.count` && route?.failures)
      return counted(`${route.route} failed`, route.failures);
  }
  const series = data?.kind === 'metrics' ? data.series[index] : undefined;
  if (series && typeof value === 'number' && /points\.\d+\.1$|baseline\.median$/.test(path)) {
    const [at] = (steps[3] === 'points' && series.points[Number(steps[4])]) || [];
    return { value: `${measure(value, unitOf(series, item?.query))}${at ? ` at ${clockTime(at * 1000)}` : ''}` };
  }
  if (item && (path === 'ok' || path === 'data.ok' || path === 'summary'))
    return { value: item.summary, standsAlone: true };
  // The check's own summary says in words what such a code stands for.
  if (item && CODED.test(path) && /^[a-z-]+$/.test(String(value))) return { value: item.summary };
  if (typeof value === 'number') return { value: data?.kind === 'query' ? String(value) : figureAt(path, value) };
  if (typeof value !== 'string') return { value: value === null ? 'nothing' : value ? 'yes' : 'no' };
  if (/^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value)) return { value: `${value.slice(0, 10)} ${value.slice(11, 19)} UTC` };
  if (/\.(?:state|status|role|level|checks\.\w+)$/.test(path) && /^[a-z-]+$/.test(value))
    return { value: value.replaceAll('-', ' ') };
  return { value: oneLine(value), isQuote: true };
}

function counted(what: string, { count, before }: Recurrence): Shown {
  const times = (number: number) => (number === 1 ? 'once' : plural(number, 'time'));
  const during = count > before ? [`${times(count - before)} during the incident`] : [];
  const earlier = before > 0 ? [`${times(before)} before ${count > before ? 'it' : 'the incident'}`] : [];
  return { value: `${what} ${[...during, ...earlier].join(', and ')}`, standsAlone: true };
}

/** A key's name ends in its unit. */
function figureAt(path: string, value: number): string {
  if (path.endsWith('.statusCode')) return `HTTP ${value}`;
  if (/Ms$/.test(path)) return measure(value, { of: 'time', inMs: 1 });
  if (/Seconds$/.test(path)) return span(value * 1000);
  if (/Percent$/.test(path)) return measure(value, { of: 'percent', times: 1 });
  if (/Bytes$|\.bytes\.(?:free|used)$/.test(path)) return size(value);
  if (/\.(?:pid|port)$/.test(path)) return String(value);
  return Number.isInteger(value) ? whole(value) : measure(value, { of: 'unknown' });
}

const NAMES: Record<string, string> = { example: 'logged line', frame: 'thrown at', kind: 'error', unmet: 'answer' };

/** What the value at a path is: "Status code" for `data.statusCode`. */
function nameOf(path: string, item: Evidence | undefined): string {
  const steps = path.split('.');
  const { data } = item ?? {};
  const series = data?.kind === 'metrics' ? data.series[Number(steps[2])] : undefined;
  if (series) return `${steps[3] === 'baseline' ? 'The usual ' : ''}${series.name} of ${series.component}`;
  const column = data?.kind === 'query' && steps[1] === 'rows' && data.columns[Number(steps[3])];
  if (column) return `${column} in row ${Number(steps[2]) + 1}`;
  if (data?.kind === 'logs' && path === 'data.errors') return 'Errors during the incident';
  const key = steps.findLast((step) => !/^\d+$/.test(step)) ?? path;
  const words = key
    .replace(/(?:Ms|Seconds|Percent|Bytes)$/, '')
    .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return sentenceCase(key === 'tail' ? 'logged line' : Object.hasOwn(NAMES, key) ? (NAMES[key] ?? words) : words);
}
