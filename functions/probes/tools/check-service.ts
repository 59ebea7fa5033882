import { endpointProbes } from '../../../kinds/http/check.ts';
import type { ProbesOf } from '../probe.ts';

export const probesOf: ProbesOf = ({ service }) => endpointProbes(service);
