import { CAUSES, traitsOf } from '../../shared/incident/causes.ts';
import { code, type Tables, table } from './table.ts';

export const CAUSE_TABLES: Tables = {
  causes: () =>
    table(
      ['Cause', 'Pizarra says', 'To confirm it yourself'],
      CAUSES.toSorted().map((cause) => [code(cause), traitsOf(cause).headline('X', 'is'), traitsOf(cause).nextCheck]),
    ),
  'broader causes': () =>
    table(
      ['An entry for', 'Also matches'],
      CAUSES.toSorted().flatMap((broad) => {
        const finer = CAUSES.filter((cause) => traitsOf(cause).refines?.includes(broad));
        return finer.length > 0 ? [[code(broad), finer.map(code).join(', ')]] : [];
      }),
    ),
};
