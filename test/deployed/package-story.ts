import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { CloudWatchLogs } from '@aws-sdk/client-cloudwatch-logs';
import { CognitoIdentityProvider } from '@aws-sdk/client-cognito-identity-provider';
import manifest from '../../package.json' with { type: 'json' };
import { startBrandingFront } from './branding-front.ts';
import { startIamGateway } from './iam-gateway.ts';

// A domain that is kept for examples, and takes no mail.
const APPROVER = 'ana@example.com';

/** As a new user: installs the packed tarball in an empty folder, deploys a file, and does as the command says. */
export async function playFromPackage({ stack, scratch, emulator }) {
  const folder = join(scratch, 'user');
  mkdirSync(folder);
  async function run([program, ...args], { cwd = folder, endpoint = emulator, status = 0 } = {}) {
    console.log(`$ ${program} ${args.join(' ')}`);
    const env = { ...process.env, ...(endpoint && { AWS_ENDPOINT_URL: endpoint }) };
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    console.log(output);
    assert.equal(code, status);
    return output;
  }
  await run(['npm', 'pack', '--silent', '--pack-destination', scratch], { cwd: process.cwd() });
  const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
  await run(['npm', 'install', '--prefix', folder, '--no-audit', '--no-fund', '--prefer-offline', tarball]);
  const pizarra = (words, endpoint, status = 0) =>
    run([join(folder, 'node_modules/.bin/pizarra'), ...words], { endpoint, status });

  const front = emulator && (await startBrandingFront(emulator));
  const group = `/${stack}/shop`;
  const write = (more) => {
    const file = {
      stack,
      mode: 'observe',
      removalPolicy: 'destroy',
      services: { shop: { logs: [{ group }] } },
      ...more,
    };
    writeFileSync(join(folder, 'pizarra.yaml'), JSON.stringify(file));
  };
  const deploy = (more, ...flags) => {
    write(more);
    return pizarra(['deploy', '--yes', ...flags], front);
  };
  const logs = new CloudWatchLogs();
  await logs.createLogGroup({ logGroupName: group });
  try {
    // On AWS, bootstrapping is the account owner's decision.
    const said = await deploy(
      { console: { requireMfa: true, approversGroup: 'on-call' }, encryptionKey: true },
      ...(emulator ? ['--bootstrap'] : []),
    );
    assert.match(said, /^Console +https?:\/\//m);
    assert.match(said, /^Key +arn:/m);
    const steps = [...said.matchAll(/^ {2}pizarra (.+)$/gm)].map(([, words]) => words.replace('EMAIL', APPROVER));
    assert.deepEqual(
      steps.map((step) => step.split(' ')[0]),
      ['check', 'add-approver', 'investigate', 'list'],
    );
    const gateway = emulator && (await startIamGateway(emulator, stack));
    for (const step of steps) await pizarra(step.split(' '), gateway);

    const onStack = async (...words) => JSON.parse(await pizarra([...words, '--stack', stack, '--json'], gateway));
    const [{ id }] = await onStack('list');
    await onStack('note', id, '--right');
    const { incidents, judged, right, complete } = await onStack('stats');
    assert.deepEqual({ incidents, judged, right, complete }, { incidents: 1, judged: 1, right: 1, complete: true });
    assert.match(await pizarra(['stats', '--stack', stack], gateway), /^ +shop +\S+ +1 +1 of 1 /m);

    const again = JSON.parse(await deploy({ logRetention: '14d' }, '--json'));
    assert.deepEqual(again.kept, [
      'encryptionKey: true',
      'console.requireMfa: true',
      'console.approversGroup: "on-call"',
    ]);
    assert.equal(again.changed, true);
    assert.equal(await mfaOf(stack), 'ON');
    const [, UserPoolId] = Object.entries(again.outputs).find(([key]) => key.includes('UserPoolId'));
    const { Users } = await new CognitoIdentityProvider().listUsersInGroup({ UserPoolId, GroupName: 'on-call' });
    assert.ok(JSON.stringify(Users).includes(APPROVER), 'The approver is no longer in the group.');

    // The same file's template, applied by other means, is stopped by its guard.
    await pizarra(['synth']);
    const apply = ['deploy', '--app', join(folder, 'cdk.out'), '--require-approval', 'never'];
    await run(['npx', '--no', '--', 'cdk', ...apply], { cwd: process.cwd(), endpoint: front, status: 1 });
    const { StackEvents } = await new CloudFormation().describeStackEvents({ StackName: stack });
    assert.match(JSON.stringify(StackEvents), /This stack requires MFA/);
    assert.equal((await new CognitoIdentityProvider().getUserPoolMfaConfig({ UserPoolId })).MfaConfiguration, 'ON');

    await deploy({ console: { requireMfa: false } });
    assert.equal(await mfaOf(stack), 'OPTIONAL');

    // MiniStack has no termination protection. On AWS, these two would keep the stack from being destroyed.
    if (emulator) {
      write({ deletionProtection: true, removalPolicy: 'retain' });
      const outcome = JSON.parse(await pizarra(['deploy', '--yes', '--json'], front, 1));
      assert.deepEqual([outcome.changed, outcome.terminationProtection], [true, false]);
    }
  } finally {
    await logs.deleteLogGroup({ logGroupName: group });
  }
}

async function mfaOf(StackName) {
  const { Resources } = JSON.parse((await new CloudFormation().getTemplate({ StackName })).TemplateBody);
  return Object.values(Resources).find(({ Type }) => Type === 'AWS::Cognito::UserPool').Properties.MfaConfiguration;
}
