/** What one of the lab's services is started with. */
export interface ServiceSettings {
  readonly port: number;
  readonly databaseUrl?: string;
  /** The ports of the services that it calls for each order, by name. */
  readonly calls?: Readonly<Record<string, number>>;
  /** What it uses for each order, by name: the kind whose `lab/client.ts` does that, and what that is given. */
  readonly uses?: Readonly<Record<string, { readonly kind: string; readonly address: string }>>;
  /** This release has a bug that one customer in twenty meets. */
  readonly buggyRelease?: boolean;
  readonly tls?: { readonly cert: string; readonly key: string };
}

/** The `connect` of a kind's `lab/client.ts`: gives the work of one order, which throws the driver's own errors. */
export type LabClient = (address: string) => () => Promise<unknown>;

/** What can be made to go wrong inside a running service. Restarting it clears them. */
export type Fault = 'bug' | 'placeholder' | 'slow' | 'spin' | 'leak-connections' | 'leak-memory' | 'throttle';
