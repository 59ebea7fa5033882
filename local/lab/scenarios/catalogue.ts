import { KIND_SCENARIOS } from '../../../kinds/parts/scenarios.ts';
import { DATABASE_FAULTS } from './database.ts';
import type { Scenario } from './scenario.ts';
import { SERVICE_FAULTS } from './service.ts';
import { TRAPS } from './traps.ts';

export const SCENARIOS: readonly Scenario[] = [
  ...DATABASE_FAULTS,
  ...SERVICE_FAULTS,
  ...TRAPS,
  ...KIND_SCENARIOS.flat(),
];
