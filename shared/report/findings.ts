import type { Incident } from '../contract/incident.ts';
import { type Evidence, type EvidenceOf, isUnconfigured, ofKind } from '../evidence/evidence.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';
import { continued } from '../metrics/later.ts';
import { statisticWords } from '../metrics/statistic-words.ts';
import { unitOf } from '../metrics/unit-of.ts';
import { measure } from '../metrics/units.ts';
import { clockTime } from '../rules/wording.ts';
import { plural, whole } from '../text.ts';
import { citationWords } from '../views/citation.ts';
import { detailLines } from '../views/lines.ts';
import { reasonOfEnd } from '../views/model-words.ts';
import { routesTable } from '../views/routes.ts';
import { blocks, code, joined, list, type Markdown, md, type Optional, quotation, section, table } from './markdown.ts';

const PATTERNS_SHOWN = 5;
const METRICS_SHOWN = 12;

const distinct = <Part>(parts: readonly Part[]) => [...new Map(parts.map((part) => [String(part), part])).values()];

export function causeSection(incident: Incident): Optional<Markdown> {
  const { diagnosis, evidence } = incident;
  if (!diagnosis) return section(md`## Cause`, 'No diagnosis was reached.', investigationSection(incident));
  const { by, citations, alternatives, ruledOut, gaps } = diagnosis;
  const grounds = citations.map((citation) => {
    const { source, says, quote, remark } = citationWords(citation, evidence, by);
    return joined([md`**${source}.** ${says}`, quote && code(quote), remark && md`(the model's note: "${remark}")`]);
  });
  return section(
    md`## Cause`,
    ...verdictBlocks(diagnosis),
    list(distinct(grounds)),
    investigationSection(incident),
    section(
      md`### Other findings`,
      list(
        alternatives.map(
          (other) => md`${code(other.cause)} of ${code(other.subject)}, ${other.confidence}: ${other.summary}`,
        ),
      ),
    ),
    section(
      md`### Ruled out`,
      list(ruledOut.map((other) => md`${code(other.cause)} of ${code(other.subject)}: ${other.reason}`)),
    ),
    section(md`### Not seen`, list(gaps.map(({ reason, nextCheck }) => md`${reason} **Next:** ${nextCheck}`))),
  );
}

function verdictBlocks({ cause, subject, confidence, by, summary }: Diagnosis): Markdown[] {
  const named = md`${code(cause)} of ${code(subject)}`;
  if (by === 'model') return [md`${named}, ${confidence} by a model. In the model's own words:`, quotation(summary)];
  if (cause === 'inconclusive' || cause === 'no-fault') return [md`At the time: ${summary}`];
  return [md`${named}, ${confidence} by the rules. At the time: ${summary}`];
}

function investigationSection({ investigation, diagnosis, evidence }: Incident): Optional<Markdown> {
  const { question, turns = [], end } = investigation ?? {};
  const model = turns[0]?.model;
  const named = end?.conclusion;
  const isRepeat = diagnosis?.by === 'model' && end?.answer === diagnosis.summary;
  return section(
    md`### The model's investigation`,
    question && blocks('It was asked:', quotation(question)),
    model && md`The model ${code(model)} took ${plural(turns.length, 'turn')}.`,
    ...(end?.answer && !isRepeat ? ['Its answer, in its own words:', quotation(end.answer)] : []),
    named &&
      diagnosis?.by !== 'model' &&
      md`It suspected ${code(named.cause)} of ${code(named.subject)}. The rules' diagnosis stands.`,
    end && reasonOfEnd(end, evidence),
  );
}

export function evidenceSection(incident: Incident): Optional<Markdown> {
  const { evidence } = incident;
  const details = evidence.map((item) =>
    section(md`### What ${code(item.probe)} showed`, list(detailLines(item).map((line) => md`${line}`))),
  );
  const [first] = evidence.map(({ at }) => at).sort();
  return section(
    md`## Evidence`,
    first && md`As seen from ${clockTime(first)}. Errors count as the incident's from ${clockTime(incident.since)}.`,
    checksTable(evidence),
    // A model may look again and see the same.
    ...distinct([...details, ...ofKind(evidence, 'logs').map(logSection)]),
    metricsSection(incident),
  );
}

function logSection({ data: { source, patterns, routes } }: EvidenceOf<'logs'>): Optional<Markdown> {
  const { columns, rows } = routesTable(routes);
  const during = patterns.filter(({ count, before }) => count > before);
  const earlier = patterns.length - during.length;
  const hasEarlier = during.some(({ before }) => before > 0);
  return section(
    md`### Log patterns in ${code(source)}`,
    table(
      ['Lines in the incident', 'Level', 'Example', ...(hasEarlier ? ['Lines before it'] : [])],
      during
        .slice(0, PATTERNS_SHOWN)
        .map(({ count, before, level, example, frame }) => [
          whole(count - before),
          level,
          joined([code(example), frame && md`at ${code(frame)}`]),
          ...(hasEarlier ? [whole(before)] : []),
        ]),
    ),
    during.length > PATTERNS_SHOWN && `The blackboard has ${plural(during.length - PATTERNS_SHOWN, 'more pattern')}.`,
    earlier > 0 && `Left out: ${plural(earlier, 'pattern')} seen only before the incident.`,
    table(
      columns,
      rows.map(([route, ...figures]) => [code(route.code), ...figures]),
    ),
  );
}

/** The report has no charts, so it gives each metric's level before, at the diagnosis and after the action. */
function metricsSection({ evidence, latestMetrics, latestChecks, action }: Incident): Optional<Markdown> {
  const actedAt = Date.parse(action?.end?.at ?? '') / 1000;
  const rows = ofKind(evidence, 'metrics').flatMap(({ probe, query, data }) =>
    data.series.map((series) => {
      const unit = unitOf(series, query);
      const level = (value?: number) => (value === undefined ? 'no data' : measure(value, unit));
      const later = [...latestMetrics, ...latestChecks].filter((item) => item.probe === probe);
      const after = continued(series, later).points.findLast(([at]) => at >= actedAt);
      const levels = [level(series.baseline?.median), level(series.points.at(-1)?.[1])];
      const statistic = statisticWords(series);
      const name = joined([md`${code(series.name)} of ${series.component}`, statistic && `(${statistic})`]);
      return [name, ...levels, ...(action?.end ? [level(after?.[1])] : [])];
    }),
  );
  return section(
    md`### Metrics`,
    table(
      ['Metric', 'Usually', 'At the diagnosis', ...(action?.end ? ['After the action'] : [])],
      rows.slice(0, METRICS_SHOWN),
    ),
    rows.length > METRICS_SHOWN && `The blackboard has ${plural(rows.length - METRICS_SHOWN, 'more metric')}.`,
  );
}

export function checksTable(evidence: readonly Evidence[]): Optional<Markdown> {
  return table(
    ['Check', 'Result', 'Finding'],
    evidence.map((item) => [
      joined([code(item.probe), item.round.startsWith('model') && '(asked by the model)']),
      resultOf(item),
      joined([item.summary, item.partial && md`(Partial: ${item.partial})`]),
    ]),
  );
}

function resultOf(item: Evidence): Markdown {
  const { status, ok } = item;
  if (status === 'failed') return md`**not seen**`;
  if (ok !== undefined) return ok ? md`passed` : md`**failed**`;
  if (isUnconfigured(item)) return md`not configured`;
  return status === 'empty' ? md`nothing found` : md`seen`;
}
