import * as z from 'zod';
import { findService } from '../../shared/config/config.ts';
import type { ProbeTrial } from '../../shared/contract/routes.ts';
import { suggestsOwnFault } from '../../shared/evidence/across-kinds.ts';
import { ofKind, type Tool } from '../../shared/evidence/evidence.ts';
import { startOfVerifying } from '../../shared/evidence/in-hindsight.ts';
import { asGap } from '../../shared/evidence/own-fault.ts';
import { FIRST_ROUND, purposeOf, verifyingSince } from '../../shared/incident/rounds.ts';
import { stepInputSchema } from '../../shared/incident/routing.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { chartRound } from '../../shared/metrics/later.ts';
import { remedyFor } from '../../shared/rules/mending.ts';
import { nothingConfigured } from '../probes/as-evidence.ts';
import { fenced } from '../probes/fenced-probe.ts';
import type { ProbesOf } from '../probes/probe.ts';
import { runProbes } from '../probes/run-probes.ts';
import { inTurn } from '../resources/turns.ts';
import type { Handle, Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { chartLooks } from './chart-looks.ts';
import { recordEvidence } from './record-evidence.ts';

const TRIAL_WINDOW_MS = 15 * 60_000;
const eventSchema = z.union([z.object({ trial: z.string() }), stepInputSchema]);

function alarmsSeenFiring(board: Board): string[] {
  const readings = ofKind(board.all('evidence'), 'alarm').filter(({ ok }) => ok === false);
  return [...readings.map(({ data }) => data), ...board.all('alert')].map(({ name }) => name);
}

/** Makes a tool's function. It serves every round of an incident, and `{trial: SERVICE}`, which stores nothing. */
export function toolStep(tool: Tool, probesOf: ProbesOf): Handle {
  const probesFor = (runtime: Runtime, name: string) => {
    const { config, deployment } = runtime;
    const service = findService(config, name);
    if (!service) return [];
    const scope = { config, service, deployed: deployment.deployed };
    const probes = probesOf(scope).map((probe) => fenced(scope, probe));
    return tool === 'check_dependency' ? probes.map((probe) => inTurn(runtime, service, probe)) : probes;
  };

  async function tryProbes(runtime: Runtime, service: string): Promise<ProbeTrial[]> {
    const now = runtime.now();
    const since = new Date(now.getTime() - TRIAL_WINDOW_MS);
    const looks = await runProbes(probesFor(runtime, service), { since, now, purpose: 'trial' });
    const configured = findService(runtime.config, service);
    const trials = looks.map((seen) => {
      // With no incident to bear it out, a refusal of the probe's login is taken for the probe's own fault.
      const look = { ...(suggestsOwnFault(seen) ? asGap(seen) : seen), tool };
      const summary = look.summary.replace('during the incident', `in the last ${TRIAL_WINDOW_MS / 60_000} min`);
      return { ...look, summary, remedy: configured && remedyFor(look, configured) };
    });
    return runtime.redactor.value(trials);
  }

  async function gather(runtime: Runtime, incident: string, round: string): Promise<void> {
    const purpose = purposeOf(round);
    const board = runtime.boards.lastSeen(incident);
    // The first round needs only the opening, which never changes.
    if (round !== FIRST_ROUND || !board.state.opened) await board.refresh();
    const { service, since } = openingOf(board);
    const calls = board.all('turn').flatMap((turn) => turn.calls);
    const request = calls.find((call) => call.round === round)?.request;
    const probes = probesFor(runtime, service).filter(
      ({ key }) => !request?.probe || `${request.probe}:`.startsWith(`${key}:`),
    );

    const from = (purpose === 'verify' && verifyingSince(board)) || since;
    const awaitedAlarms = purpose === 'verify' ? alarmsSeenFiring(board) : undefined;
    const looking = runProbes(probes, {
      since: new Date(from),
      sinceEvent: purpose === 'verify' ? startOfVerifying(board.state) : undefined,
      now: runtime.now(),
      purpose,
      request,
      awaitedAlarms,
      blamed: purpose === 'investigate' ? undefined : board.state.diagnosis,
    });
    const charting = purpose === 'verify' ? chartLooks(board, runtime, probes) : [];
    const [looks, charts] = await Promise.all([looking, charting]);
    await recordEvidence(board, runtime, tool, chartRound(round), charts);
    if (looks.length === 0 && purpose === 'investigate') looks.push(nothingConfigured(tool, service));
    await recordEvidence(board, runtime, tool, round, looks);
  }

  return async (given, runtime) => {
    const event = eventSchema.parse(given);
    if ('trial' in event) return tryProbes(runtime, event.trial);
    await gather(runtime, event.incident, event.round);
    return { tool };
  };
}
