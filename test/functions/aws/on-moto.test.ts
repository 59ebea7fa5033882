import { expect, it } from 'vitest';
import { describeOnMoto } from '../../support/moto.ts';
import { alarmsSuite } from './alarms-suite.ts';
import { changesSuite } from './changes-suite.ts';
import { ecsActionsSuite } from './ecs-actions-suite.ts';
import { ecsUndoSuite } from './ecs-undo-suite.ts';
import { useAws } from './harness.ts';
import { lambdaActionsSuite } from './lambda-actions-suite.ts';
import { lambdaUndoSuite } from './lambda-undo-suite.ts';
import { logsSuite } from './logs-suite.ts';
import { metricsSuite } from './metrics-suite.ts';
import { otherAccountsSuite } from './other-accounts-suite.ts';
import { rdsActionsSuite } from './rds-actions-suite.ts';
import { resourcesSuite } from './resources-suite.ts';
import { secretsSuite } from './secrets-suite.ts';

// The suites share one moto, which spends seconds loading its model of each service.
describeOnMoto('AWS probes and actions', (moto) => {
  const aws = useAws(moto);
  const probes = [secretsSuite, logsSuite, metricsSuite, alarmsSuite, resourcesSuite, changesSuite, otherAccountsSuite];
  for (const suite of [...probes, rdsActionsSuite, ecsActionsSuite, lambdaActionsSuite]) suite(aws, moto);
  for (const suite of [ecsUndoSuite, lambdaUndoSuite]) suite(aws);

  it('ask for no right that they never use', () => {
    expect(aws.ledger.unused).toEqual([]);
  });
});
