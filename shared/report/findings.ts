import type { Incident } from '../contract/incident.ts';
import { type Evidence, ofKind } from '../evidence/evidence.ts';
import { plural } from '../text.ts';
import { detailLines } from '../views/lines.ts';
import { routesTable } from '../views/routes.ts';
import { code, joined, list, type Markdown, md, type Optional, section, table } from './markdown.ts';

const PATTERNS_SHOWN = 5;

export function causeSection({ diagnosis, investigation }: Incident): Optional<Markdown> {
  if (!diagnosis) return section(md`## Cause`, 'No diagnosis was reached.');
  const { cause, subject, confidence, by, summary, citations, alternatives, ruledOut, gaps } = diagnosis;
  return section(
    md`## Cause`,
    md`${code(cause)} of ${code(subject)}, ${confidence} by ${by === 'model' ? 'a model' : 'the rules'}. ${summary}`,
    list(
      citations.map(
        ({ note, evidence, path, value }) => md`${note} (${code(evidence)}: ${code(path)} is ${code(String(value))})`,
      ),
    ),
    section(
      md`### The model's investigation`,
      investigation?.question && md`Asked: ${investigation.question}`,
      investigation?.end?.answer && md`Its answer, in its own words: ${investigation.end.answer}`,
    ),
    section(
      md`### Other findings`,
      list(alternatives.map((other) => md`${code(other.cause)} of ${code(other.subject)}: ${other.summary}`)),
    ),
    section(
      md`### Ruled out`,
      list(ruledOut.map((other) => md`${code(other.cause)} of ${code(other.subject)}: ${other.reason}`)),
    ),
    section(md`### Not seen`, list(gaps.map(({ reason, nextCheck }) => md`${reason} (Next check: ${nextCheck})`))),
  );
}

export function evidenceSection({ evidence }: Incident): Optional<Markdown> {
  const logs = ofKind(evidence, 'logs').map(({ data: { source, patterns, routes } }) => {
    const { columns, rows } = routesTable(routes);
    return section(
      md`### Log patterns in ${code(source)}`,
      table(
        ['Lines', 'Level', 'Example'],
        patterns
          .slice(0, PATTERNS_SHOWN)
          .map(({ count, level, example, frame }) => [
            count,
            level,
            joined([code(example), frame && md`at ${code(frame)}`]),
          ]),
      ),
      patterns.length > PATTERNS_SHOWN &&
        `The blackboard has ${plural(patterns.length - PATTERNS_SHOWN, 'more pattern')}.`,
      table(
        columns,
        rows.map(([route, ...figures]) => [code(route.code), ...figures]),
      ),
    );
  });
  const details = evidence.map((item) =>
    section(md`### What ${code(item.id)} showed`, list(detailLines(item).map((line) => md`${line}`))),
  );
  return section(md`## Evidence`, checksTable(evidence), ...details, ...logs);
}

export function checksTable(evidence: readonly Evidence[]): Optional<Markdown> {
  return table(
    ['Check', 'Result', 'Finding'],
    evidence.map((item) => [
      code(item.id),
      resultOf(item),
      joined([item.summary, item.partial && md`(Partial: ${item.partial})`]),
    ]),
  );
}

function resultOf({ status, ok }: Evidence): Markdown {
  if (status === 'failed') return md`**not seen**`;
  if (ok !== undefined) return ok ? md`passed` : md`**failed**`;
  return status === 'empty' ? md`nothing found` : md`seen`;
}
