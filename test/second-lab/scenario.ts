import type { Cause } from '../../shared/incident/causes.ts';
import type { Action, Dependency } from './configuration.ts';
import type { Visit } from './customers.ts';
import type { Shop, Stack } from './shop.ts';

/** What an on-call engineer who knew the fault would accept. It is written before any diagnosis is seen. */
export interface Expectation {
  readonly causes: readonly Cause[];
  /** The shop itself unless given. */
  readonly subject?: Dependency;
  /** The fault lies between the shop and that subject, so either may be named. */
  readonly orShop?: boolean;
  /** Any other proposal is wrong. To propose nothing is never wrong. */
  readonly proposals?: readonly Action[];
  /** What is accepted as well when the stores are listed as `tcp`, since less can be seen. */
  readonly asTcp?: {
    readonly causes?: readonly Cause[];
    /** The error gives no address, and the port is open, so the shop may stand as the subject. No other store may. */
    readonly unaddressed?: boolean;
  };
}

export interface Fault {
  readonly name: string;
  readonly story: string;
  readonly expected: Expectation;
  /** No alarm fires. A person asks, after a customer's complaint or a worry. */
  readonly byHand?: boolean;
  /** Breaks a shop that has been serving customers. */
  stage(shop: Shop): Promise<unknown>;
  /** How long customers come afterwards, in the lab's minutes; 3 unless given. */
  readonly minutes?: number;
  /** What they ask for in each of those minutes, besides the usual. */
  readonly further?: readonly Visit[];
  /** What they go on asking for while Pizarra looks. */
  readonly meanwhile?: readonly Visit[];
}

export interface Scenario extends Fault {
  readonly stack: Stack;
}

export const on = (stack: Stack, prefix: string, faults: readonly Fault[]): Scenario[] =>
  faults.map((fault) => ({ ...fault, stack, name: `${prefix}-${fault.name}` }));

export const isHealthy = ({ expected }: Fault) => expected.causes.includes('no-fault');

type Store = Exclude<Dependency, 'rates'>;

export const stopped = (subject: Store): Expectation => ({
  causes: ['database-down', 'dependency-down'],
  subject,
  proposals: [`restart-${subject}`],
});

export const frozen = (subject: Store, asTcp?: Expectation['asTcp']): Expectation => ({
  causes: ['database-down', 'dependency-down', 'database-slow', 'dependency-slow'],
  subject,
  proposals: [`restart-${subject}`],
  asTcp,
});

/** A store that is up refuses something, in words that give no address. */
export const refusing = (subject: Store, ...causes: Cause[]): Expectation => ({
  causes,
  subject,
  asTcp: { unaddressed: true },
});

export const HEALTHY = { expected: { causes: ['no-fault'] }, byHand: true } as const;
export const BAD_RELEASE: Expectation = { causes: ['bad-deploy'], proposals: ['roll-back'] };
export const restartMends = (cause: Cause): Expectation => ({ causes: [cause], proposals: ['restart-shop'] });
