import { describe, expect, it } from 'vitest';
import { useAws } from '../../functions/aws/harness.ts';
import { describeOnMoto } from '../../support/moto.ts';
import { diagnosisSuite } from './diagnosis-suite.ts';
import { raiseSuite } from './raise-suite.ts';
import { createTable, DYNAMODB_RESOURCES } from './stage.ts';
import { undoSuite } from './undo-suite.ts';

describeOnMoto('DynamoDB', (moto) => {
  const aws = useAws(moto, DYNAMODB_RESOURCES);
  const create = (options) => createTable(aws, moto.url, options);

  describe('diagnosis', () => diagnosisSuite(aws, create));
  describe('dynamodb-raise-capacity', () => raiseSuite(aws, create));
  describe('undoing it', () => undoSuite(aws, create));

  it('asks for no right that it never uses', () => expect(aws.ledger.unused).toEqual([]));
});
