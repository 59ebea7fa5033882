declare module 'dynalite/db/index.js' {
  export type Done = (error: unknown, value?: unknown) => void;
  /** LevelDB, with the callbacks that dynalite adds to it. */
  export interface Level {
    open(): Promise<void>;
    close(done: Done): void;
    getSync(key: string): unknown;
    values(range: unknown): AsyncIterable<unknown>;
    batch(puts: readonly { type: 'put'; key: string; value: unknown }[], done: Done): void;
    get: (key: string, done: Done) => void;
    put: (key: string, value: unknown, done: Done) => void;
    createValueStream: (range: unknown) => import('node:stream').Readable;
  }
  export interface Store {
    getTable: (name: string, done: (error: unknown, table: unknown) => void) => void;
    readonly tableDb: { del(name: string, done: (error: unknown) => void): void };
    readonly db: Level;
  }
  const db: { create(options: { path: string; createTableMs: number }): Store };
  export default db;
}

declare module 'dynalite/validations/index.js' {
  const validations: {
    checkTypes(data: unknown, types: unknown): unknown;
    checkValidations(data: unknown, types: unknown, custom: unknown, store: unknown): void;
  };
  export default validations;
}
