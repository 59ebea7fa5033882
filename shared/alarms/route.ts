import { type Config, servicesOf } from '../config/config.ts';
import type { Service } from '../config/service.ts';
import type { Delivery } from '../contract/routes.ts';
import type { AlarmReading, Alert } from './alert.ts';
import { dataFaultOf } from './no-data.ts';
import {
  bySpecificity,
  ignoredBy,
  type Labelled,
  matchesLabels,
  matchesName,
  type Selector,
  selectorsOf,
} from './selector.ts';

interface Claim {
  readonly service: Service;
  readonly selector: Selector;
}

interface Match {
  /** The most specific claim of a service that does not ignore the alert. */
  readonly taker?: Claim;
  /** With no taker: a service that ignores it, and by preference the one that would have taken it. */
  readonly ignorer?: Service;
}

export interface Routed {
  readonly alert: Alert;
  /** The service that takes it or, if it is `ignored`, the one that ignores it. */
  readonly service?: Service;
  /** Why it opens nothing, even if it fires. */
  readonly quiet?: 'ignored' | 'severity-none';
}

const selectorLists = new WeakMap<Config, Claim[][]>();

/** What every service takes, and what it ignores. A storm asks for these with each alarm, so they are listed once. */
function selectorsIn(config: Config): Claim[][] {
  const lists =
    selectorLists.get(config) ??
    [selectorsOf, ignoredBy].map((listOf) =>
      servicesOf(config).flatMap((service) => listOf(service).map((selector): Claim => ({ service, selector }))),
    );
  selectorLists.set(config, lists);
  return lists;
}

/** A payload can hold thousands of alerts and few names, so each name is held against the globs only once. */
function matcherOf(config: Config): (alert: Labelled) => Match {
  const byName = new Map<string, Claim[][]>();
  return (alert) => {
    const order = bySpecificity(alert.name);
    const named =
      byName.get(alert.name) ??
      selectorsIn(config).map((all) =>
        all.filter(({ selector }) => matchesName(selector, alert.name)).sort((a, b) => order(a.selector, b.selector)),
      );
    byName.set(alert.name, named);
    const [wanted = [], ignored = []] = named.map((all) => all.filter((one) => matchesLabels(one.selector, alert)));
    const taker = wanted.find((claim) => !ignored.some(({ service }) => service.name === claim.service.name));
    return taker ? { taker } : { ignorer: (wanted[0] ?? ignored[0])?.service };
  };
}

/** The service that takes an alert: that of the most specific match, and of two such the first. */
export function serviceFor(config: Config, alert: Labelled): Service | undefined {
  return matcherOf(config)(alert).taker?.service;
}

/** Where each alert of a payload goes. */
export function routeAlerts(config: Config, { alerts, uncutLabels }: AlarmReading): Routed[] {
  const match = matcherOf(config);
  return alerts.map((alert) => {
    const labels = uncutLabels?.get(alert.key) ?? alert.labels;
    const fault = dataFaultOf(alert);
    const asked = fault ? match({ name: fault, labels }).taker : undefined;
    // A service that lists DatasourceError itself wants an incident for it.
    if (fault && asked?.selector.name.startsWith('Datasource')) {
      const state = alert.state === 'resolved' ? 'resolved' : 'firing';
      return { alert: { ...alert, name: fault, state }, service: asked.service };
    }

    const { taker, ignorer } = match({ name: alert.name, labels });
    if (!taker) return { alert, service: ignorer, quiet: ignorer && 'ignored' };
    // Watchdog and its like fire for ever, to show that alerting works.
    const isSilent = alert.source !== 'cloudwatch' && labels?.severity?.trim().toLowerCase() === 'none';
    const isWanted = taker.selector.labels.some(([label, glob]) => label === 'severity' && glob === labels?.severity);
    return { alert, service: taker.service, quiet: isSilent && !isWanted ? 'severity-none' : undefined };
  });
}

/** What can be said of an alert before it is taken. */
export function deliveryOf({ alert: { name, state, at }, service, quiet }: Routed): Delivery['alerts'][number] {
  const taker = quiet === 'ignored' ? undefined : service;
  return { name, state, at, service: taker?.name ?? null, incident: null, ...(quiet && { result: 'quiet' }) };
}
