import type { Service } from '../../config/service.ts';
import type { Cause } from '../../incident/causes.ts';
import { calledServices, callGraphOf } from '../../metrics/call-graph.ts';
import { type Origin, rankOrigins } from '../../metrics/origin.ts';
import { measure, UNKNOWN } from '../../metrics/units.ts';
import type { Facts } from '../facts.ts';
import type { Finding, Rule } from '../finding.ts';
import { findingsOfCallee, gapsOfCallees, isStopped } from './callee.ts';

const MAX_ORIGINS = 4;
/** These say only that a service is in trouble, and not why. */
const VAGUE: readonly Cause[] = ['service-slow', 'application-error'];
/** In percent. Below it, a busy processor is not named as the cause of a service's other trouble. */
const NEARLY_FULL = 80;

/** Where on the call graph the trouble begins, and with what cause. The runners-up are asides, in their order. */
export const originRule: Rule = (facts) => {
  const { service, config, metrics, since, troubled } = facts;
  if (service.calls.length === 0) return [];
  const all = metrics.map(({ series }) => series);
  const { ranked, isLead, isLinked } = rankOrigins(service.name, callGraphOf(service, config), all, since);
  const behind = (caller: Service) => (config ? calledServices(config, caller) : []);
  const callees = behind(service).map((callee) => ({ ...callee, findings: findingsOfCallee(callee, facts) }));
  const calleeNamed = (name?: string) => callees.find((callee) => callee.name === name);

  // A service that has stopped shows little in its metrics, so the trail of changes ends at its caller.
  const measured = isLead ? ranked[0]?.component : undefined;
  const trailEnd = isLinked ? calleeNamed(measured) : undefined;
  const stopped = (trailEnd ? [trailEnd, ...behind(trailEnd)] : callees).findLast(({ name }) =>
    isStopped(name, calleeNamed(name)?.findings ?? [], facts),
  );
  const faulty = callees.filter(({ findings }) => findings.some(({ confirmed }) => confirmed)).map(({ name }) => name);
  const first = stopped?.name ?? measured ?? faulty[0];
  const names = new Set([first ?? [], ranked.map(({ component }) => component), faulty].flat());

  const findings = [...names].slice(0, MAX_ORIGINS).flatMap((name): Finding[] => {
    const leads = (troubled || isLinked) && name === first;
    const origin = ranked.find(({ component }) => component === name);
    const own = calleeNamed(name)?.findings.filter(({ cause }) => !VAGUE.includes(cause)) ?? [];
    const cause = own.find(({ role }) => role !== 'aside');
    const found = describe(name, leads, origin && movementOf(origin, facts), cause, service);
    if (!found) return [];
    if (!leads) return [{ ...found, confirmed: false, role: 'aside' }];
    const lead: Finding = {
      ...found,
      // A look at the callee shows its fault, but only the metrics show that the caller suffers from it.
      confirmed: found.confirmed && isLinked && name === measured,
      role: name === service.name ? 'symptom' : 'cause',
      strength: isLinked || stopped ? 'strong' : measured ? 'usual' : 'weak',
    };
    return [
      lead,
      ...own.flatMap((other): Finding[] => (other === cause ? [] : [{ ...other, confirmed: false, role: 'aside' }])),
    ];
  });
  return [...findings, ...(troubled ? gapsOfCallees(calleeNamed(first), facts) : [])];
};

type Movement = Pick<Finding, 'cause' | 'summary' | 'citations'>;

function movementOf({ component, shift, strain }: Origin, { metrics }: Facts): Movement {
  const moves = [strain ?? [], shift ?? []].flat();
  const short = strain?.series.signal === 'cpu' ? 'cpu-saturation' : 'out-of-memory';
  const harm = shift?.harm === 'latency' ? 'service-slow' : 'application-error';
  return {
    cause: strain && (!shift || strain.during >= NEARLY_FULL) ? short : harm,
    summary: moves
      .map(({ series, before, during }) => {
        const unit = metrics.find((each) => each.series === series)?.unit ?? UNKNOWN;
        return `its ${series.name} went from ${measure(before, unit)} to ${measure(during, unit)}`;
      })
      .join(', and '),
    citations: moves.flatMap(
      ({ series, worst }) =>
        metrics.find((each) => each.series === series)?.cite(worst, `${series.name} of ${component} in the incident`) ??
        [],
    ),
  };
}

/** The service's own cause where it has one, and then how it moved with the caller. */
function describe(
  subject: string,
  leads: boolean,
  moved: Movement | undefined,
  own: Finding | undefined,
  caller: Service,
) {
  const cause = (own ?? moved)?.cause;
  const who = subject === caller.name ? `${subject} itself` : `${subject}, which ${caller.name} relies on,`;
  const verdict = `${who} ${leads ? 'is the likeliest origin' : 'may be the origin'}${moved ? `: ${moved.summary}` : ''}.`;
  const citations = [...(own?.citations ?? []), ...(moved?.citations ?? [])];
  const summary = own ? `${own.summary} ${verdict}` : verdict;
  return cause && { cause, subject, confirmed: own?.confirmed ?? false, summary, citations };
}
