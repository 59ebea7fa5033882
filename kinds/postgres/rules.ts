import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { databaseRules } from '../database/rules.ts';

export const rules: KindRules = databaseRules('postgres', 'postgres-terminate-blockers');
