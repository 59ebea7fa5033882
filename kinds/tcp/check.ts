import { connect, type Socket } from 'node:net';
import { onDeadline } from '../../functions/probes/deadline.ts';
import { addressOf, describeNetworkError, networkErrorOf, timeoutError } from '../../functions/probes/network-error.ts';
import type { Probe, ProbesOf } from '../../functions/probes/probe.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { span } from '../../shared/text.ts';
import { KIND_DESCRIBE } from '../parts/describe.ts';

const CONNECT_TIMEOUT_MS = 3000;
/** Most servers wait to be spoken to, so only `pizarra check` listens for long. */
const GREETING_MS = { trial: 300, investigate: 40, recheck: 40, verify: 0 };

export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'tcp').map(([name, dependency]) => tcpProbe(name, dependency));

export function tcpProbe(name: string, { host, port, inVpc }: DependencyOf<'tcp'>): Probe {
  const address = addressOf(host, port);
  return {
    key: `dependency:${name}`,
    subject: name,
    needs: inVpc ? { vpc: true } : { internet: true },
    async look({ signal, purpose }) {
      const started = performance.now();
      const query = `connect to ${address}`;
      const { socket, error } = await knock(host, port, signal);
      if (error) {
        const summary = `${address} ${describeNetworkError(error)}`;
        return { status: 'found', summary, ok: false, query, data: { kind: 'tcp', address, reachable: false, error } };
      }
      const latencyMs = Math.round(performance.now() - started);
      const greeted = await greetingOn(socket, GREETING_MS[purpose], signal);
      socket.destroy();
      return {
        status: 'found',
        summary: `${address} accepted a connection in ${latencyMs} ms`,
        ok: true,
        warning: greeted && purpose === 'trial' ? `The dependency ${name} ${greeted.advice}` : undefined,
        query,
        data: { kind: 'tcp', address, reachable: true, latencyMs, greetsAs: greeted?.type },
      };
    },
  };
}

async function knock(host: string, port: number, signal: AbortSignal) {
  const socket = connect({ host, port });
  const giveUp = () => socket.destroy(timeoutError(`no connection in ${span(CONNECT_TIMEOUT_MS)}`));
  const cancel = onDeadline(CONNECT_TIMEOUT_MS, signal, giveUp);
  const connected = new Promise((resolve, reject) => socket.on('connect', resolve).on('error', reject));
  return { socket, error: await connected.finally(cancel).then(() => undefined, networkErrorOf) };
}

async function greetingOn(socket: Socket, waitMs: number, signal: AbortSignal) {
  const bytes = await new Promise<Uint8Array>((resolve) => {
    const silence = () => resolve(new Uint8Array());
    socket
      .once('data', resolve)
      .on('close', silence)
      .on('close', onDeadline(waitMs, signal, silence));
  });
  return KIND_DESCRIBE.map(({ greeting }) => greeting?.(bytes)).find(Boolean);
}
