import { KIND_CHECKS } from '../../../kinds/parts/checks.ts';
import type { ProbesOf } from '../probe.ts';

export const probesOf: ProbesOf = (scope) => {
  const names = Object.keys(scope.service.dependencies);
  return KIND_CHECKS.flatMap((checks) => checks(scope)).sort(
    (a, b) => names.indexOf(a.subject) - names.indexOf(b.subject),
  );
};
