import { KIND_CHANGES } from '../../../kinds/parts/changes.ts';
import { withCallees } from '../called-services.ts';
import { cloudTrailProbes } from '../changes-cloudtrail.ts';
import { changeFileProbes } from '../changes-file.ts';
import type { ProbesOf } from '../probe.ts';

export const probesOf: ProbesOf = (scope) => [
  ...withCallees(({ service }) => changeFileProbes(service))(scope),
  ...KIND_CHANGES.flatMap((changes) => withCallees(changes)(scope)),
  ...cloudTrailProbes(scope.service),
];
