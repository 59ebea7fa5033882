// Deploys a small stack, takes two incidents from their alarms to verified fixes, and destroys the stack.
// Before that, deploys a file from the packed package, as a new user would.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { CloudFormation, waitUntilStackDeleteComplete } from '@aws-sdk/client-cloudformation';
import { offlineEnvironment } from '../../scripts/offline-environment.ts';
import { startIamGateway } from './iam-gateway.ts';
import { playFromPackage } from './package-story.ts';
import { startRedriveFront } from './redrive-front.ts';
import { playRedrive } from './redrive-story.ts';
import { playRollback } from './rollback-story.ts';

const { values: flags } = parseArgs({ options: { 'real-aws': { type: 'boolean' }, keep: { type: 'boolean' } } });
const onAws = flags['real-aws'] === true;
const endpoint = process.env.AWS_ENDPOINT_URL;

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

if (onAws && endpoint) refuse('Unset AWS_ENDPOINT_URL to use --real-aws.');
if (!onAws) {
  if (
    !endpoint ||
    !URL.canParse(endpoint) ||
    /\.(?:amazonaws\.com|amazonaws\.com\.cn|aws)$/.test(new URL(endpoint).hostname)
  ) {
    refuse('Set AWS_ENDPOINT_URL to an emulator. To create resources in your AWS account, pass: -- --real-aws');
  }
  // Dummy keys, so that a call which missed the emulator could do nothing in a real account.
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
  Object.assign(process.env, offlineEnvironment, { AWS_ENDPOINT_URL: endpoint });
}

const stack = `PizarraTest-${randomBytes(3).toString('hex')}`;
const folder = mkdtempSync(join(tmpdir(), 'pizarra-deployed-'));
const outputsFile = join(folder, 'outputs.json');
const sqsEndpoint = endpoint && (await startRedriveFront(endpoint));

function cdk(...words: string[]) {
  const app = ['--app', 'tsx test/deployed/app.ts', '--output', join(folder, 'cdk.out')];
  const context = ['-c', `stack=${stack}`, '-c', `target=${onAws ? 'aws' : 'emulator'}`];
  if (sqsEndpoint) context.push('-c', `sqsEndpoint=${sqsEndpoint}`);
  execFileSync('npx', ['--no', '--', 'cdk', ...words, ...app, ...context], { stdio: 'inherit' });
}

async function connect() {
  const env = endpoint ? { ...process.env, AWS_ENDPOINT_URL: await startIamGateway(endpoint, stack) } : process.env;
  return async (...words: string[]) => {
    const command = ['dist/cli/pizarra.js', ...words, '--stack', stack, '--json'];
    return JSON.parse((await promisify(execFile)(process.execPath, command, { env })).stdout);
  };
}

// `cdk destroy` names the stack by its id, which MiniStack's DeleteStack ignores.
async function destroy(StackName: string) {
  if (flags.keep) return console.log(`Kept the stack ${StackName}.`);
  console.log(`Destroying ${StackName}.`);
  const client = new CloudFormation();
  await client.deleteStack({ StackName });
  await waitUntilStackDeleteComplete({ client, minDelay: 2, maxDelay: 15, maxWaitTime: 1800 }, { StackName });
}

async function playFromApp() {
  cdk('deploy', '--require-approval', 'never', '--outputs-file', outputsFile);
  const outputs = JSON.parse(readFileSync(outputsFile, 'utf8'))[stack];
  const scene = { stack, outputs, onAws, pizarra: await connect() };
  await playRollback(scene);
  await playRedrive(scene);

  const { actions } = await scene.pizarra('stats');
  const verified = actions.map(({ action, resolved, ran }) => `${action}: ${resolved} of ${ran}`);
  assert.deepEqual(verified.toSorted(), ['redrive: 1 of 1', 'roll-back: 1 of 1']);
}

try {
  // On an emulator, this bootstraps the account for both.
  const fromFile = `${stack}-file`;
  await playFromPackage({ stack: fromFile, scratch: folder, emulator: endpoint }).finally(() => destroy(fromFile));
  await playFromApp().finally(() => destroy(stack));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
console.log(`Passed on ${onAws ? 'AWS' : endpoint}.`);
