import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import dynalite, { type Store } from 'dynalite/db/index.js';
import validations from 'dynalite/validations/index.js';
import * as z from 'zod';
import { type TableName, tableDefinition } from '../../functions/storage/tables.ts';
import { type Operate, ServiceError } from './gateway.ts';
import { tuneLevel } from './tune-level.ts';

export const LOCAL_TABLES = {
  blackboard: 'Blackboard',
  approvals: 'Approvals',
  control: 'Control',
} as const satisfies Record<TableName, string>;

const WRITES = ['PutItem', 'DeleteItem', 'CreateTable'];
const READS = ['GetItem', 'Query', 'DescribeTable'];
const INSERT = /^INSERT INTO "([\w.-]+)" VALUE \{(.*)\}$/;
const statementSchema = z.object({ Statement: z.string().regex(INSERT), Parameters: z.array(z.unknown()) });
const refusalSchema = z.object({ body: z.object({ __type: z.string(), message: z.string().optional() }) });
const load = createRequire(import.meta.url);

export interface Database {
  readonly operate: Operate;
  close(): Promise<void>;
}

/**
 * Opens dynalite on disk. Its operations are called directly, as its own server would take any key and would crash
 * the process on a full disk.
 */
export async function openDatabase(path: string, onStorageError: (error: unknown) => void): Promise<Database> {
  const store = dynalite.create({ path, createTableMs: 0 });
  await store.db.open();
  tuneLevel(store.db);
  let storageError: unknown;

  const operate: Operate = async (operation, input) => {
    if (operation === 'ExecuteStatement') return insert(operate, input);
    if (![...READS, ...WRITES].includes(operation)) {
      throw new ServiceError('UnknownOperationException', `${operation} does not run locally.`);
    }
    // LevelDB may drop what is written after a failed write, so nothing more is acknowledged.
    if (storageError) throw storageError;
    try {
      return await callDynalite(store, operation, input);
    } catch (error) {
      const refusal = refusalSchema.safeParse(error).data?.body;
      if (refusal) throw new ServiceError(refusal.__type, refusal.message ?? '');
      if (WRITES.includes(operation)) {
        storageError = error;
        onStorageError(error);
      }
      throw error;
    }
  };

  for (const [kind, name] of Object.entries(LOCAL_TABLES)) await ensureTable(store, operate, kind as TableName, name);
  await rememberTables(store);
  return { operate, close: () => new Promise((resolve) => store.db.close(() => resolve())) };
}

function callDynalite(store: Store, operation: string, input: unknown): Promise<unknown> {
  const file = operation.charAt(0).toLowerCase() + operation.slice(1);
  const { types, custom } = load(`dynalite/validations/${file}.js`);
  const data = validations.checkTypes(input, types);
  validations.checkValidations(data, types, custom, store);
  return new Promise((resolve, reject) => {
    load(`dynalite/actions/${file}.js`)(store, data, (error: unknown, output: unknown) =>
      error ? reject(error) : resolve(output),
    );
  });
}

/** Dynalite has no PartiQL, so the one statement that Pizarra uses becomes a conditional put. */
async function insert(operate: Operate, input: unknown): Promise<unknown> {
  const { Statement, Parameters } = statementSchema.parse(input);
  const [, TableName, attributes = ''] = INSERT.exec(Statement) ?? [];
  const names = attributes.split(', ').map((attribute) => attribute.split("'")[1]);
  const Item = Object.fromEntries(names.map((name, index) => [name, Parameters[index]]));
  try {
    await operate('PutItem', { TableName, Item, Expected: { [String(names[0])]: { Exists: false } } });
    return { Items: [] };
  } catch (error) {
    if (!(error instanceof ServiceError && error.type.endsWith('ConditionalCheckFailedException'))) throw error;
    throw new ServiceError('DuplicateItemException', 'Duplicate primary key exists in table');
  }
}

async function ensureTable(store: Store, operate: Operate, kind: TableName, name: string): Promise<void> {
  const status = () =>
    operate('DescribeTable', { TableName: name }).then(
      (reply) => z.object({ Table: z.object({ TableStatus: z.string() }) }).parse(reply).Table.TableStatus,
      (error: unknown) => (error instanceof ServiceError ? undefined : Promise.reject(error)),
    );
  if ((await status()) === 'ACTIVE') return;
  // A killed first start can leave a table that is being created for ever. This removes its description, and no item.
  await promisify(store.tableDb.del)(name);
  await operate('CreateTable', tableDefinition(kind, name));
  while ((await status()) !== 'ACTIVE') await sleep(2);
}

/** Dynalite reads a table's description from disk for every call, though ours never change. */
async function rememberTables(store: Store): Promise<void> {
  const describe = promisify(store.getTable);
  const tables = new Map<string, unknown>();
  for (const name of Object.values(LOCAL_TABLES)) tables.set(name, await describe(name));
  const { getTable } = store;
  store.getTable = (name, ...rest) =>
    tables.has(name) && rest.length === 1 ? rest[0](null, tables.get(name)) : getTable(name, ...rest);
}
