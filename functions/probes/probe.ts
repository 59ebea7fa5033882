import type { Needs } from '../../shared/aws/needs.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import type { Dependency } from '../../shared/config/sources.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import type { ToolRequest } from '../../shared/incident/investigation.ts';
import type { Alarm } from '../aws/alarm.ts';

export interface ProbeContext {
  /** When the trouble began or, for `verify`, when the action ended. Windows run from here to `now`. */
  readonly since: Date;
  /** For `verify`: what happened at `since`, such as "the fix". */
  readonly sinceEvent?: string;
  readonly now: Date;
  /** Set for `lookBack`, where `now` has long gone. */
  readonly past?: boolean;
  /** For `lookBack`: the account's alarms, each in the state that the history shows for `now`. */
  readonly alarmsThen?: readonly Alarm[];
  readonly purpose: 'investigate' | 'recheck' | 'verify' | 'trial';
  /** Aborts at the probe's deadline. A probe that has seen something by then returns it as partial. */
  readonly signal: AbortSignal;
  /** What a model asked for, when one did. */
  readonly request?: ToolRequest;
  /** For `recheck` and `verify`: what the incident's diagnosis blames. */
  readonly blamed?: { readonly cause: string; readonly subject: string };
  /** For a probe of the whole account's metrics or trail: whether a resource's account is another one. */
  readonly isElsewhere?: (account?: string) => Promise<boolean>;
  /** For `verify`: the names of the alarms that must be shown to have cleared. Showing that is billed. */
  readonly awaitedAlarms?: readonly string[];
}

/** One of several things that a probe looked at, such as each alarm that a glob matches. */
export type ObservationPart = Observation & { readonly part: string };

export type Look = (context: ProbeContext) => Promise<Observation | ObservationPart[]>;

/** One look at one thing. Making a probe does no I/O, so the construct can read its needs at synth. */
export interface Probe {
  /** Unique in the service, stable and readable: `endpoint:/health`, `dependency:db`, `logs:api.log`. */
  readonly key: string;
  /** The dependency or service that it describes. */
  readonly subject: string;
  readonly needs: Needs;
  /** Changes nothing. Throwing records a gap, with the error's message as the reason. */
  look(context: ProbeContext): Promise<Observation | ObservationPart[]>;
  /**
   * What `look` would have seen at `context.now`, which is in the past, as far as records of that time show it. Nothing
   * later may be used, nor a resource's present state. A probe without this is a gap in a backtest.
   */
  lookBack?(context: ProbeContext): Promise<Observation | ObservationPart[]>;
  /** What `lookBack` needs besides `needs`. It runs on a person's credentials, so no deployment is granted this. */
  readonly pastNeeds?: Needs;
}

export interface ProbeScope {
  readonly config: Config;
  readonly service: Service;
  /** Deployed on AWS, where the machine that Pizarra runs on says nothing about the service. */
  readonly deployed: boolean;
}

/** All the probes of one tool for one service. */
export type ProbesOf = (scope: ProbeScope) => Probe[];

/** How a model may query a kind of database: the `dialect` of its `dialect.ts`. */
export interface Dialect {
  readonly type: Dependency['type'];
  /** For the model: the engine's name, and the views that it may always read. */
  readonly engine: string;
  readonly views: readonly string[];
  /** The query as it may run, or why it may not. */
  check(sql: string, tables: readonly string[]): Promise<{ readonly sql: string } | { readonly refused: string }>;
}
