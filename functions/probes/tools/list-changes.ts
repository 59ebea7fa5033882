import { KIND_CHANGES } from '../../../kinds/parts/changes.ts';
import { cloudTrailProbes } from '../changes-cloudtrail.ts';
import { changeFileProbes } from '../changes-file.ts';
import type { ProbesOf } from '../probe.ts';

export const probesOf: ProbesOf = (scope) => [
  ...changeFileProbes(scope.service),
  ...KIND_CHANGES.flatMap((changes) => changes(scope)),
  ...cloudTrailProbes(scope.service),
];
