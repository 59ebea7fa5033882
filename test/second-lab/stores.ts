import { MysqlServer } from '../../kinds/mysql/lab/server.ts';
import { CacheServer } from '../../kinds/redis/lab/server.ts';
import { Database } from '../../local/lab/database.ts';
import { freePort } from '../../local/lab/ports.ts';
import { findPostgres } from '../../local/lab/postgres-install.ts';
import { Workshop } from '../../local/lab/workshop.ts';
import { Rates } from './rates.ts';

const ORDERS = [
  'SET ROLE app',
  'DROP TABLE orders',
  'CREATE TABLE orders (id serial PRIMARY KEY, item text, cents int NOT NULL DEFAULT 250)',
  "INSERT INTO orders (item) SELECT 'chalk' FROM generate_series(1, 5)",
];
const PRODUCTS = [
  'CREATE OR REPLACE TABLE shop.products (id int PRIMARY KEY, name text, cents int, pack int)',
  "INSERT INTO shop.products SELECT seq, 'chalk', 250, 10 FROM shop.seq_1_to_5",
];

/** What every shop depends on. The servers are slow to set up, so scenarios share them, and mend what they break. */
export class Stores {
  private readonly mends: (() => unknown)[] = [];

  private constructor(
    private readonly workshop: Workshop,
    readonly db: Database,
    readonly catalog: MysqlServer,
    readonly cache: CacheServer,
    readonly rates: Rates,
  ) {}

  static async start(): Promise<Stores> {
    const postgres = findPostgres();
    if (!postgres) throw new Error('the second lab needs an installed PostgreSQL server');
    const workshop = new Workshop();
    try {
      const [db, catalog, cache] = await Promise.all([
        Database.create(workshop, postgres),
        MysqlServer.create(workshop, 'mariadb'),
        CacheServer.create(workshop, 'redis-server'),
      ]);
      return new Stores(workshop, db, catalog, cache, new Rates(await freePort()));
    } catch (error) {
      await workshop.stop();
      throw error;
    }
  }

  /** What the shop is told of them. */
  get variables(): Record<string, string> {
    return {
      DATABASE_URL: this.db.url('app').replace('postgres:', 'postgresql:'),
      CATALOG_URL: this.catalog.url('app'),
      REDIS_URL: this.cache.url('app'),
      RATES_URL: `http://127.0.0.1:${this.rates.port}`,
    };
  }

  /** Notes how to undo a fault before the next scenario. */
  mendLater(mend: () => unknown): void {
    this.mends.unshift(mend);
  }

  /** A second Redis, until the next scenario. */
  async addCache(): Promise<CacheServer> {
    const cache = await CacheServer.create(this.workshop, 'redis-server');
    this.mendLater(() => cache.kill());
    return cache;
  }

  async reset(): Promise<void> {
    for (const mend of this.mends.splice(0)) await mend();
    await Promise.all([
      this.db.sql(...ORDERS),
      this.catalog.sql(...PRODUCTS),
      this.cache.restart(),
      this.rates.start(),
    ]);
  }

  async stop(): Promise<void> {
    this.rates.stop();
    await this.workshop.stop();
  }
}
