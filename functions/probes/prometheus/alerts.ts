import type { Alert } from '../../../shared/alarms/alert.ts';
import { routeAlerts } from '../../../shared/alarms/route.ts';
import type { ObservationPart, Probe, ProbeScope } from '../probe.ts';
import { queryRange } from './client.ts';
import { queriesOf } from './metrics.ts';
import { addressOf, needsOf } from './server.ts';

const MAX_NAMES = 25;

/**
 * Keeps a fix from passing while Prometheus still has one of the incident's alerts firing. An alert that is not there
 * proves nothing, since its rule may be on another server or its target gone.
 */
export function prometheusAlertProbes({ config, service }: ProbeScope): Probe[] {
  const servers = new Map(queriesOf(service).map((query) => [query.prometheus, query]));
  return [...servers.values()].map((server, index) => ({
    key: `prometheus-alerts${index > 0 ? `#${index + 1}` : ''}`,
    subject: service.name,
    needs: needsOf(server),
    async look({ awaitedAlarms = [], now, signal }) {
      const names = [...new Set(awaitedAlarms)].slice(0, MAX_NAMES);
      if (names.length === 0) return [];
      const anyName = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
      const query = `ALERTS{alertstate="firing", alertname=~${JSON.stringify(anyName)}}`;
      const end = Math.floor(now.getTime() / 1000);
      const { rows } = await queryRange(server, query, { start: end, end, step: 1 }, signal);

      const alerts = rows.map(({ labels: { alertname: name = '', ...labels } }): Alert => {
        return { key: name, source: 'alertmanager', name, state: 'firing', at: now.toISOString(), labels };
      });
      const firing = routeAlerts(config, { source: 'alertmanager', alerts })
        .filter((route) => route.service?.name === service.name && !route.quiet)
        .map(({ alert }) => alert.name);
      return names
        .filter((name) => firing.includes(name))
        .map(
          (name): ObservationPart => ({
            part: name,
            status: 'found',
            summary: `The alert ${name} still fires in Prometheus`,
            ok: false,
            query: `${addressOf(server)} ${query}`,
            data: { kind: 'alarm', name, state: 'firing', windowSeconds: 0 },
          }),
        );
    },
  }));
}
