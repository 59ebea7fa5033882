import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { messageOf } from '../shared/errors.ts';
import { setOwnAccount } from './aws/own-account.ts';
import { ENVIRONMENT, KEEP_ACTIVE } from './catalogue.ts';
import { createRuntime, type Handle, type Log, type Runtime } from './runtime.ts';
import { readDeployedConfig } from './storage/deployed-config.ts';

// The SDK sets no timeout of its own, and one hung call would use up the function's.
const clientOptions = {
  cacheMiddleware: true,
  requestHandler: { connectionTimeout: 2000, requestTimeout: 5000, throwOnRequestTimeout: true },
};

function setting(name: keyof typeof ENVIRONMENT): string {
  return process.env[ENVIRONMENT[name]] ?? '';
}

// Most calls log nothing, so Powertools is loaded by the first that does.
let powertools: Promise<Log> | undefined;

function withPowertools(write: (log: Log) => void): void {
  const responder = process.env.POWERTOOLS_SERVICE_NAME ?? 'pizarra';
  powertools ??= import('./powertools.ts').then(({ powertoolsLog }) => powertoolsLog(responder));
  void powertools.then(write);
}

const log: Log = {
  info: (message, fields) => withPowertools((to) => to.info(message, fields)),
  error: (message, fields) => withPowertools((to) => to.error(message, fields)),
  count: (metric) => withPowertools((to) => to.count(metric)),
};

async function runtimeFromEnvironment(): Promise<Runtime> {
  const client = new DynamoDBClient(clientOptions);
  const tables = {
    blackboard: setting('blackboardTable'),
    approvals: setting('approvalsTable'),
    control: setting('controlTable'),
  };
  const config = await readDeployedConfig({ client, table: tables.control }, setting('configVersion'));
  const deployment = {
    deployed: true,
    account: setting('account') || undefined,
    region: process.env.AWS_REGION,
    stack: setting('stack') || undefined,
    consoleUrl: setting('consoleUrl') || undefined,
    stateMachineArn: setting('stateMachineArn'),
    clientOptions,
  };
  setOwnAccount(deployment.account);
  return createRuntime({ config, deployment, client, tables, log, now: () => new Date() });
}

/** For work that needs no runtime. With no configuration at hand, this log is not redacted. */
export async function withLog<Result>(work: (log: Log) => Promise<Result>): Promise<Result> {
  return work(log).finally(() => powertools);
}

/** Makes a Lambda handler, which builds its runtime once for each cold start. */
export function lambda(handle: Handle): (event: unknown) => Promise<unknown> {
  let runtime: Runtime | undefined;
  return async (event) => {
    if (event === KEEP_ACTIVE) return null;
    runtime ??= await runtimeFromEnvironment();
    try {
      return await handle(event, runtime);
    } catch (error) {
      // Lambda logs what is thrown, and Step Functions keeps it in the execution's history.
      const redacted = new Error(runtime.redactor.text(messageOf(error)));
      if (error instanceof Error)
        Object.assign(redacted, { name: error.name, stack: runtime.redactor.text(error.stack ?? '') });
      throw redacted;
    } finally {
      // Lambda freezes the process on return, with any line still unwritten.
      await powertools;
    }
  };
}
