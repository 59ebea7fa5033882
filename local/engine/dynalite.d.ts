declare module 'dynalite/db/index.js' {
  export interface Store {
    getTable: (name: string, done: (error: unknown, table: unknown) => void) => void;
    readonly tableDb: { del(name: string, done: (error: unknown) => void): void };
    readonly db: {
      open(): Promise<void>;
      close(done: (error?: Error) => void): void;
      values(range: unknown): AsyncIterable<unknown>;
      createValueStream: (range: unknown) => import('node:stream').Readable;
    };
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
