import { type Alarm, alarmsIn, UNKNOWN_STATE } from '../../functions/aws/alarm.ts';
import { eventOf } from '../../functions/probes/alarm-event.ts';
import { readAlarms } from '../../shared/alarms/read.ts';
import { type Routed, routeAlerts } from '../../shared/alarms/route.ts';
import { groupBy } from '../../shared/batches.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Transition } from './history.ts';

/** An alarm's definition, in the state of a transition and with nothing of today's. */
function inState(alarm: Alarm, transition?: Transition): Alarm {
  const { state = UNKNOWN_STATE, at = new Date(0), reason, suppressed } = transition ?? {};
  return { ...alarm, state, changedAt: at, reason, suppressed };
}

/** The account's alarms over time: what each watches by today's definition, and its states by the history. */
export class Timeline {
  readonly #transitions: readonly Transition[];
  readonly #byName: ReadonlyMap<string, readonly Transition[]>;
  readonly #alarms: ReadonlyMap<string, Alarm>;

  /** `transitions` are oldest first. Of an alarm that has been deleted, only the name is known. */
  constructor(defined: readonly Alarm[], transitions: readonly Transition[], region: string) {
    this.#transitions = transitions;
    this.#byName = groupBy(transitions, ({ name }) => name);
    const named = [...this.#byName.keys()].map((name) => ({
      AlarmName: name,
      AlarmArn: `arn:aws:cloudwatch:${region}::alarm:${name}`,
    }));
    const all = [...alarmsIn({ MetricAlarms: named }), ...defined].sort((a, b) => a.name.localeCompare(b.name));
    this.#alarms = new Map(all.map((alarm) => [alarm.name, alarm]));
  }

  get alarms(): Alarm[] {
    return [...this.#alarms.values()];
  }

  /** Every alarm as it stood when one fired at this moment. A clearing in the same millisecond came after that. */
  alarmsAt(moment: Date): Alarm[] {
    const hadCome = ({ at, state }: Transition) => (state === 'ALARM' ? at <= moment : at < moment);
    return this.alarms.map((alarm) => inState(alarm, this.#byName.get(alarm.name)?.findLast(hadCome)));
  }

  /** The alarms that had fired before this moment and not cleared since. */
  firingBefore(moment: Date): Alarm[] {
    return this.alarms.filter(({ name, state }) => {
      const own = this.#byName.get(name) ?? [];
      const next = own.find(({ at }) => at >= moment);
      return (own.findLast(({ at }) => at < moment)?.state ?? (next ? next.from : state)) === 'ALARM';
    });
  }

  /** Each transition as intake would have read and routed its event, oldest first. */
  routes(config: Config): Routed[] {
    const readings = this.#transitions.flatMap((transition) => {
      const alarm = this.#alarms.get(transition.name);
      if (!alarm || transition.from === transition.state) return [];
      const { alerts, uncutLabels } = readAlarms(eventOf(inState(alarm, transition)));
      return { alerts: alerts.map((alert) => ({ ...alert, suppressed: transition.suppressed })), uncutLabels };
    });
    return routeAlerts(config, {
      source: 'cloudwatch',
      alerts: readings.flatMap(({ alerts }) => alerts),
      uncutLabels: new Map(readings.flatMap(({ uncutLabels = new Map() }) => [...uncutLabels])),
    });
  }
}
