import * as z from 'zod';

/** A stored row holds its counts in this order, so a new column goes at the end. */
const ACTION_COLUMNS = [
  'wouldPropose',
  'proposed',
  'approved',
  'rejected',
  'ran',
  'resolved',
  'undone',
  'wouldProposeJudged',
  'wouldProposeRight',
] as const;
const ALARM_COLUMNS = ['incidents', 'falseAlarms'] as const;
const CAUSE_COLUMNS = [
  'incidents',
  'diagnosed',
  'msToDiagnosis',
  'recovered',
  'msToRecovery',
  'judged',
  'right',
  'wrong',
  'falseAlarms',
  'followUps',
  'wouldPropose',
  'proposed',
  'approved',
  'rejected',
  'ran',
  'resolved',
  'undone',
] as const;

export type CauseCounts = Record<(typeof CAUSE_COLUMNS)[number], number>;

interface Room {
  readonly bytes: number;
  readonly rows?: number;
  /** The key under which the rows that do not fit are added up. Without one they are left out. */
  readonly restAs?: string;
}

/** An item of DynamoDB holds 400 KB. */
const ROOM = {
  causes: { bytes: 220_000, restAs: '(others) (others)' },
  actions: { bytes: 100_000 },
  // Their names can grow with every incident, and would slow each request. Only the noisiest are shown.
  alarms: { bytes: 40_000, rows: 100 },
} satisfies Record<string, Room>;

/** Keys and counts lie apart, since two long lists are read much faster than many short ones. */
const storedRowsSchema = z.object({
  keys: z.array(z.string()),
  counts: z.custom<number[]>((counts) => Array.isArray(counts) && counts.every(Number.isFinite)),
  cut: z.boolean(),
});
type StoredRows = z.infer<typeof storedRowsSchema>;

export const storedTallySchema = z.object({
  /** The sum of `seq` over the incidents in it. That only grows, so of two tallies of one period the newer has more. */
  entries: z.number(),
  causes: storedRowsSchema,
  actions: storedRowsSchema,
  alarms: storedRowsSchema,
});
export type StoredTally = z.infer<typeof storedTallySchema>;

/** Counts by a service and a name, such as a cause's. */
export class Rows<Column extends string> {
  /** Some rows did not fit, here or in what was merged in. */
  cut = false;
  readonly #columns: readonly Column[];
  readonly #rows = new Map<string, number[]>();

  constructor(columns: readonly Column[]) {
    this.#columns = columns;
  }

  add(service: string, name: string, column: Column, amount = 1): void {
    const row = this.#row(`${service} ${name}`);
    const index = this.#columns.indexOf(column);
    row[index] = (row[index] ?? 0) + amount;
  }

  merge({ keys, counts, cut }: StoredRows): void {
    const width = counts.length / keys.length;
    for (const [index, key] of keys.entries()) this.#addAll(key, counts, index * width, width);
    this.cut ||= cut;
  }

  /** The rows with most in the first column come first. */
  list({ service, limit }: { service?: string; limit?: number } = {}) {
    return this.#ranked(service === undefined ? '' : `${service} `)
      .slice(0, limit)
      .map(([key, row]) => {
        const counts = {} as Record<Column, number>;
        for (const [index, column] of this.#columns.entries()) counts[column] = row[index] ?? 0;
        const gap = key.indexOf(' ');
        return { service: key.slice(0, gap), name: key.slice(gap + 1), counts };
      });
  }

  /** The largest rows that fit. */
  stored({ bytes, rows = Number.POSITIVE_INFINITY, restAs }: Room): StoredRows {
    const kept = new Rows(this.#columns);
    let room = bytes;
    for (const [key, row] of this.#ranked().slice(0, rows)) {
      room -= Buffer.byteLength(JSON.stringify([key, row]));
      const place = room >= 0 ? key : restAs;
      if (place) kept.#addAll(place, row, 0, row.length);
    }
    const cut = this.cut || room < 0 || this.#rows.size > rows;
    return { keys: [...kept.#rows.keys()], counts: [...kept.#rows.values()].flat(), cut };
  }

  #ranked(prefix = ''): [string, number[]][] {
    return [...this.#rows]
      .filter(([key]) => key.startsWith(prefix))
      .sort((a, b) => (b[1][0] ?? 0) - (a[1][0] ?? 0) || (a[0] < b[0] ? -1 : 1));
  }

  #addAll(key: string, counts: readonly number[], start: number, width: number): void {
    const row = this.#row(key);
    const known = Math.min(width, row.length);
    for (let index = 0; index < known; index++) row[index] = (row[index] ?? 0) + (counts[start + index] ?? 0);
  }

  #row(key: string): number[] {
    let row = this.#rows.get(key);
    if (!row) {
      row = this.#columns.map(() => 0);
      this.#rows.set(key, row);
    }
    return row;
  }
}

/** The counts of one period. */
export class Tally {
  entries = 0;
  readonly causes = new Rows(CAUSE_COLUMNS);
  readonly actions = new Rows(ACTION_COLUMNS);
  readonly alarms = new Rows(ALARM_COLUMNS);

  merge(others: Iterable<StoredTally>): this {
    for (const other of others) {
      this.entries += other.entries;
      this.causes.merge(other.causes);
      this.actions.merge(other.actions);
      this.alarms.merge(other.alarms);
    }
    return this;
  }

  stored(): StoredTally {
    return {
      entries: this.entries,
      causes: this.causes.stored(ROOM.causes),
      actions: this.actions.stored(ROOM.actions),
      alarms: this.alarms.stored(ROOM.alarms),
    };
  }
}

export function sumOf(rows: readonly { counts: CauseCounts }[]): CauseCounts {
  const sum = {} as CauseCounts;
  for (const column of CAUSE_COLUMNS) sum[column] = rows.reduce((total, { counts }) => total + counts[column], 0);
  return sum;
}
