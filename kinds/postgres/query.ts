import type { Probe, ProbesOf } from '../../functions/probes/probe.ts';
import type { Config } from '../../shared/config/config.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { createRedactor, type Redactor } from '../../shared/redaction/redactor.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { describeDependency } from '../../shared/resources/describe.ts';
import { firstThatFit } from '../../shared/shrink.ts';
import { clip, plural } from '../../shared/text.ts';
import { databaseNeeds } from '../database/login.ts';
import { withPostgres } from './connection.ts';
import { type Cell, MAX_COLUMNS, MAX_ROWS, select } from './select.ts';
import { checkQuery } from './sql/check-query.ts';
import { resolveTarget } from './target.ts';

const VALUE_CHARACTERS = 300;
// With the query beside them, the rows must fit one write to the blackboard, where JSON is quoted once.
const ROWS_BYTES = 14_000;
const CANCELLED = '57014';

export const queries: ProbesOf = ({ config, service }) =>
  dependenciesOfType(service, 'postgres').flatMap(([name, dependency]) =>
    describeDependency(dependency).queries ? queryProbe(name, dependency, config) : [],
  );

/** Runs the one query that a model asked for. */
function queryProbe(name: string, dependency: DependencyOf<'postgres'>, config: Config): Probe {
  return {
    key: `query:${name}`,
    subject: name,
    needs: databaseNeeds(dependency),
    async look({ request, signal }) {
      const query = request?.sql ?? '';
      // Checked here too, since any role can write a request to the blackboard.
      const checked = await checkQuery(query, dependency.tables);
      if ('refused' in checked) return { status: 'failed', summary: checked.refused, query };
      const redactor = createRedactor(config);
      try {
        const target = await resolveTarget(dependency);
        const { columns, rows } = await withPostgres(target, signal, (client) => select(client, checked.sql));
        const redacted = rows.map((row) => row.map((cell, index) => redactCell(redactor, cell, columns[index])));
        return { ...observationOf(columns, redacted), query };
      } catch (error) {
        const why = codeOf(error) === CANCELLED ? 'it took more than 2 s' : messageOf(error).slice(0, 2000);
        return { status: 'failed', summary: `The query failed: ${clip(redactor.text(why), 300)}`, query };
      }
    },
  };
}

/** Under its column's name, which may be all that shows it to be a secret. */
function redactCell(redactor: Redactor, cell: Cell, column = ''): Cell {
  return Object.values(redactor.value({ [column]: cell }))[0] ?? null;
}

function observationOf(allColumns: readonly string[], allRows: readonly Cell[][]): Observation {
  const columns = allColumns.slice(0, MAX_COLUMNS);
  const isLong = (cell: Cell) => typeof cell === 'string' && cell.length > VALUE_CHARACTERS;
  const cut = allRows
    .slice(0, MAX_ROWS)
    .map((row) => row.slice(0, MAX_COLUMNS).map((cell) => (isLong(cell) ? clip(`${cell}`, VALUE_CHARACTERS) : cell)));
  const rows = firstThatFit(cut, ROWS_BYTES);
  const cuts = [
    rows.length < allRows.length && `only the first ${plural(rows.length, 'row')}`,
    columns.length < allColumns.length && `only the first ${MAX_COLUMNS} columns`,
    allRows.slice(0, rows.length).some((row) => row.some(isLong)) && `values cut at ${VALUE_CHARACTERS} characters`,
  ].filter(Boolean);
  return {
    status: allRows.length > 0 ? 'found' : 'empty',
    summary: `The query returned ${rows.length < allRows.length ? 'more than ' : ''}${plural(rows.length, 'row')}`,
    partial: cuts.join('; ') || undefined,
    data: { kind: 'query', columns, rows, truncated: cuts.length > 0 },
  };
}
