import { ofKind } from '../../shared/evidence/evidence.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { databaseRules } from '../database/rules.ts';

const common = databaseRules('mysql', 'mysql-terminate-blockers');

export const rules: KindRules = {
  ...common,
  objection(candidate) {
    const { action, evidence } = candidate;
    if (action?.type !== 'mysql-terminate-blockers') return undefined;
    const check = ofKind(evidence, 'mysql').find(({ subject }) => subject === action.dependency);
    const namesNobody = check?.data.untracedWaits && !check.data.blockers;
    return namesNobody ? 'the session that holds the lock could not be identified' : common.objection(candidate);
  },
};
