import type { RouteTraffic } from '../evidence/logs.ts';
import { figure } from '../rules/wording.ts';
import { whole } from '../text.ts';

/** The requests of an access log during the incident, as a table. */
export function routesTable(routes: readonly RouteTraffic[] = []) {
  const rows = routes.map(({ route, requests, failures, surge }) => {
    const failed = failures ? failures.count - failures.before : 0;
    const share = `${whole(failed)} (${figure(Math.min(100, (100 * failed) / requests))}%), last with ${failures?.status}`;
    const rise = surge ? `, up from ${figure(surge.usualRate)} to ${figure(surge.rate)} a second` : '';
    return [{ code: route }, `${whole(requests)}${rise}`, failed > 0 ? share : 'None'] as const;
  });
  return { table: 'Requests by route', columns: ['Route', 'Requests', 'Failed'], rows };
}
