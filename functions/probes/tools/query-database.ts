import { KIND_QUERIES } from '../../../kinds/parts/queries.ts';
import type { ProbesOf } from '../probe.ts';

/** Only a model asks for these, so without one their function gets no rights. */
export const probesOf: ProbesOf = (scope) =>
  scope.config.model ? KIND_QUERIES.flatMap((queries) => queries(scope)) : [];
