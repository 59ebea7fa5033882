import { callGraphOf } from '../../metrics/call-graph.ts';
import { rankOrigins } from '../../metrics/origin.ts';
import type { Finding, Rule } from '../finding.ts';
import { figure } from '../wording.ts';

const MAX_ORIGINS = 4;

/** Where on the call graph the trouble begins. Metrics that move together are a lead, never a proof. */
export const originRule: Rule = ({ service, config, metrics, since, firing, failing }) => {
  if (service.calls.length === 0) return [];
  const all = metrics.map(({ series }) => series);
  const origins = rankOrigins(service.name, callGraphOf(service, config), all, since).slice(0, MAX_ORIGINS);
  const troubled = firing.length > 0 || failing.length > 0;
  const elsewhere = origins[0]?.component !== service.name;

  return origins.map(({ component, harm, series, before, during, worst, unlinked }, place): Finding => {
    const moved = `its ${series.name} went from ${figure(before)} to ${figure(during)}`;
    const verdict = place === 0 && !unlinked ? 'is the likeliest origin' : 'may be the origin';
    const summary =
      component === service.name
        ? `${component} itself ${verdict}: ${moved}${place === 0 ? ', and nothing that it calls explains that' : ''}.`
        : `${component}, which ${service.name} relies on, ${verdict}: ${moved} during the incident.`;
    return {
      cause: harm === 'latency' ? 'service-slow' : 'application-error',
      subject: component,
      confirmed: false,
      role: !troubled || unlinked || place > 0 ? 'aside' : elsewhere ? 'cause' : 'symptom',
      strength: elsewhere ? 'strong' : 'usual',
      summary,
      citations:
        metrics.find((each) => each.series === series)?.cite(worst, `${series.name} of ${component} at its worst`) ??
        [],
    };
  });
};
