import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { OWN_NEEDS } from '../../functions/own-needs.ts';
import { Boards } from '../../functions/storage/boards.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import { fieldsOf, partitionOf, refusal, tableOf } from '../support/aws-tap.ts';

// The seed fixes the stories and the stream of faults. Which call meets which fault also depends on real timing.
export const SEED = Number(process.env.FAULT_SEED ?? 1);
export const RUNS = Number(process.env.FAULT_RUNS ?? 104);

/** How far ahead a wrong clock is. An incident that opens under such a clock runs under it to its end. */
export const CLOCK_ERROR_MS = 400 * 86_400_000;
export const isFromTheFuture = (incident) => incident > newIncidentId(new Date(Date.now() + CLOCK_ERROR_MS / 2));

const OFTEN = 40;
const STATE_FAULTS = ['throttle', 'crash before', 'crash after', 'repeat', 'repeat at once'];
const WRITE_FAULTS = ['throttle', 'crash before', 'crash after', 'lost reply'];
const READS = ['GetItem', 'Query', 'DescribeExecution'];
const EXECUTION_RIGHTS = { StartExecution: 'start', SendTaskSuccess: 'wake', DescribeExecution: 'describe' };

const failure = (name) => Object.assign(new Error(`${name}, made by the test`), { name });

function seededRandom(seed) {
  const values = fc.sample(fc.noBias(fc.nat(1_000_000)), { seed, numRuns: 50_000 });
  let next = 0;
  return () => values[next++ % values.length] / 1_000_001;
}

/** Whether the deployed role of that function could make the call. Nothing enforces that locally. */
export function isAllowed(functionName, call) {
  const { reads = [], writes = [], approvals, executions = [] } = OWN_NEEDS[functionName];
  const reading = READS.includes(call.operation);
  if (call.operation in EXECUTION_RIGHTS) return executions.includes(EXECUTION_RIGHTS[call.operation]);
  if (tableOf(call) === 'Blackboard') return reading || call.operation === 'ExecuteStatement';
  if (tableOf(call) === 'Approvals') return reading ? approvals !== undefined : approvals === 'insert';
  return [...writes, ...(reading ? reads : [])].includes(partitionOf(call));
}

function siteOf(functionName, call) {
  const fields = new Set(fieldsOf(call).map((field) => field.split(':')[0]));
  return `${functionName} ${call.operation} ${[...fields].join('+') || (partitionOf(call) ?? tableOf(call) ?? '')}`.trim();
}

/**
 * Breaks functions and their writes. A place is given each fault that it has not yet had at the first chance, so that
 * rare places are covered too, and after that at random. The function `doubled` is often called twice at once.
 */
export function createChaos(seed, { doubled } = {}) {
  const random = seededRandom(seed);
  const invocation = new AsyncLocalStorage();
  const had = new Map();
  const visits = new Map();
  const denied = new Set();
  const chaos = { on: true, had, denied, count: 0 };

  /** Pizarra's clock, as the calling process sees it. */
  chaos.now = () => new Date(Date.now() + (invocation.getStore()?.ahead ?? 0));

  /** The places that were often passed, and still have not had every kind of fault. */
  chaos.spared = () =>
    [...had].filter(
      ([site, faults]) =>
        visits.get(site) >= OFTEN && faults.size < (site.startsWith('state') ? STATE_FAULTS : WRITE_FAULTS).length,
    );

  function pick(site, faults, rate) {
    if (!chaos.on) return undefined;
    const seen = had.get(site) ?? new Set();
    had.set(site, seen);
    visits.set(site, (visits.get(site) ?? 0) + 1);
    const untried = faults.find((fault) => !seen.has(fault));
    const fault =
      untried && random() < 0.5 ? untried : random() < rate ? faults[Math.floor(random() * faults.length)] : undefined;
    if (fault) seen.add(fault);
    if (fault) chaos.count++;
    return fault;
  }

  const aroundCall = async (call, send) => {
    const process = invocation.getStore();
    if (!process) return send();
    if (!isAllowed(process.name, call)) denied.add(siteOf(process.name, call));
    if (call.operation === process.diesAt) process.dead = true;
    // Code that kept trying would otherwise hold the event loop, and no timeout could end the test.
    if (process.dead) return nextTurn(refusal('Killed'));
    if (call.operation === process.diesAfter) {
      process.dead = true;
      return send();
    }
    const fault = READS.includes(call.operation) ? undefined : pick(siteOf(process.name, call), WRITE_FAULTS, 0.04);
    if (!fault) return send();
    if (fault === 'throttle') return refusal('ThrottlingException');
    if (fault !== 'crash before') await send();
    if (fault === 'lost reply') return refusal('InternalServerError', 500);
    process.dead = true;
    return refusal('Killed');
  };

  /** Runs code as one process. Once that has crashed, none of its calls arrives and it returns nothing. */
  chaos.inProcess = async (name, work, { diesAt, diesAfter, ahead } = {}) => {
    const process = { name, diesAt, diesAfter, ahead, dead: false };
    const result = await invocation.run(process, work);
    if (process.dead) throw failure('Sandbox.Timedout');
    return result;
  };

  /** On AWS, a call may land in a new container that has read nothing. */
  const cold = (runtime) => ({
    ...runtime,
    boards: new Boards({ ...runtime.control, table: 'Blackboard', redact: runtime.redactor.value, now: chaos.now }),
  });

  async function aroundFunction(name, event, call) {
    const ahead = isFromTheFuture(event.incident ?? '') ? CLOCK_ERROR_MS : 0;
    const run = () => chaos.inProcess(name, () => call(random() < 0.5 ? cold(chaos.runtime) : undefined), { ahead });
    const fault = pick(`state ${name} ${event.round?.split('-')[0] ?? ''}`.trim(), STATE_FAULTS, 0.05);
    if (fault === 'throttle') throw failure('Lambda.TooManyRequestsException');
    if (fault === 'crash before') throw failure('Lambda.Unknown');
    if (fault === 'repeat') await run().catch(() => {});
    const twice = fault === 'repeat at once' || (name === doubled && random() < 0.5);
    const [result] = await Promise.all([run(), twice && run().catch(() => {})]);
    if (fault === 'crash after') throw failure('Lambda.SdkClientException');
    return result;
  }

  return Object.assign(chaos, { taps: { aroundFunction, aroundCall } });
}
