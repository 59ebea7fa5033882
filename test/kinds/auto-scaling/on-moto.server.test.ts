import { expect, it } from 'vitest';
import { useAws } from '../../functions/aws/harness.ts';
import { describeOnMoto } from '../../support/moto.ts';
import { instanceSuite } from '../ec2/instance-suite.ts';
import { RESOURCES as OF_INSTANCES } from '../ec2/stage.ts';
import { targetsSuite } from '../load-balancer/targets-suite.ts';
import { actionsSuite } from './actions-suite.ts';
import { diagnosisSuite } from './diagnosis-suite.ts';
import { RESOURCES } from './stage.ts';
import { undoSuite } from './undo-suite.ts';

// The three kinds share one moto, which takes seconds to load EC2.
describeOnMoto('EC2, Auto Scaling and target groups', (moto) => {
  const aws = useAws(moto, { ...RESOURCES, ...OF_INSTANCES });
  for (const suite of [diagnosisSuite, actionsSuite, undoSuite, instanceSuite, targetsSuite]) suite(aws, moto);

  it('asks for no right that it never uses', () => {
    expect(aws.ledger.unused.filter((right) => /^(ec2|autoscaling|elasticloadbalancing):/.test(right))).toEqual([]);
  });
});
