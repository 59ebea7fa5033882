import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import validateAsl from 'asl-validator';
import { Key } from 'aws-cdk-lib/aws-kms';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { WebStack } from '../../examples/ec2-mysql/web-stack.ts';
import { ShopStack } from '../../examples/fargate-aurora/shop-stack.ts';
import { OrdersStack } from '../../examples/serverless/orders-stack.ts';
import { IncidentResponder } from '../../infra/index.ts';
import { describeWith, findProgram } from '../support/programs.ts';
import { arn, deploy, KEY_ID, newApp, newStack, REGION } from './deployed.ts';
import { createEstate } from './estate.ts';

const folder = mkdtempSync(join(tmpdir(), 'pizarra-linters-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

let example;
let others;
let findings;
beforeAll(() => {
  const app = newApp({ '@aws-cdk/core:validateAgainstDefaultRules': true });
  const [shop, estateStack, operations] = [new ShopStack(app, 'Shop'), newStack(app, 'Estate'), newStack(app, 'Ops')];
  const estate = createEstate(estateStack);
  const secrets = { secret: 'slack/bot', signingSecret: { secret: 'slack/signing' } };
  const notify = [...estate.responder.notify, { type: 'slack', channel: 'C0ONCALL', team: 'T0TEAM', ...secrets }];
  const responder = new IncidentResponder(operations, 'Responder', { ...estate.responder, notify, alarmSecret: true });
  responder.watch('checkout', estate.checkout);
  responder.watch('worker', { ...estate.worker, approval: { count: 2, group: 'payments' } });
  const sealed = [() => true, (stack) => Key.fromKeyArn(stack, 'Key', arn('kms', `key/${KEY_ID}`))].map((keyIn, n) => {
    const stack = newStack(app, `Sealed${n}`);
    const props = { deletionProtection: true, alarmSecret: true, alarmTopics: estate.responder.notify };
    new IncidentResponder(stack, 'Responder', { ...props, console: { guardMfa: true }, encryptionKey: keyIn(stack) });
    return stack;
  });
  const stacks = [shop, operations, ...sealed, new OrdersStack(app, 'Orders'), new WebStack(app, 'Web')];
  [example, ...others] = stacks.map((stack) => deploy(stack));
  findings = new AwsSolutionsChecks(app).validateScope(app).violations;
});

it('passes cdk-nag, whose findings are all about the watched resources', () => {
  const paths = findings.flatMap(({ ruleName, violatingResources }) =>
    violatingResources.map(({ constructPath }) => `${constructPath} ${ruleName}`),
  );
  expect(paths.filter((path) => path.includes('/Responder/'))).toEqual([]);
  expect(paths.filter((path) => path.startsWith('Estate/'))).not.toEqual([]);
});

it('passes asl-validator', () => {
  const [{ DefinitionString }] = example.all('StepFunctions::StateMachine');
  const definition = DefinitionString.replace(/<(\w+)\.Arn>/g, `arn:aws:lambda:${REGION}:111122223333:function:$1`);
  const { isValid, errorsText } = validateAsl(JSON.parse(definition));
  expect(isValid, errorsText()).toBe(true);
});

it("gives the example's load balancer to the endpoint probe and the metrics", () => {
  expect(example.config.services.checkout).toMatchObject({
    endpoints: [{ url: 'http://<CheckoutLB.DNSName>/', inVpc: true }],
    loadBalancer: { name: 'app/front/1a2b', targetGroup: 'targetgroup/web/3c4d' },
  });
  expect(example.all('EC2::SecurityGroupIngress')).toContainEqual(
    expect.objectContaining({ GroupId: '<CheckoutLBSecurityGroup.GroupId>', Description: 'Pizarra', ToPort: 80 }),
  );
});

const cfnLint = findProgram('cfn-lint');
describeWith('cfn-lint', cfnLint, 'the templates', () => {
  it('pass cfn-lint', () => {
    const files = [example, ...others].map(({ template }, name) => {
      writeFileSync(join(folder, `${name}.json`), JSON.stringify(template));
      return join(folder, `${name}.json`);
    });
    // W3005: the CDK always makes a function depend on the role that it also refers to.
    const options = ['--regions', REGION, '--ignore-checks', 'W3005', '--format', 'parseable'];
    const { stdout, stderr, status } = spawnSync(cfnLint, [...options, '--template', ...files], { encoding: 'utf8' });
    expect(stdout + stderr).toBe('');
    expect(status).toBe(0);
  }, 240_000);
});
