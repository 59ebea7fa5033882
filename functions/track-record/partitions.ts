import * as z from 'zod';
import { Partition } from '../storage/control.ts';
import type { Table } from '../storage/insert-only.ts';
import { factsSchema } from './facts.ts';
import { storedTallySchema } from './tally.ts';

export const MINUTE_MS = 60_000;

/** Keys are compared as text. */
export const keyOfMinute = (minute: number): string => String(minute).padStart(10, '0');

/** By when their chain began, and then by id. */
export const countedIncidents = (control: Table) => new Partition(control, 'stats#incidents', factsSchema);

export const keyOfIncident = (beganAt: string, id: string): string => `${beganAt} ${id}`;

/** By their first minute since 1970: the tallies of the periods that are so many minutes long. */
export const periods = (control: Table, minutes: number) =>
  new Partition(control, `stats#periods#${minutes}`, storedTallySchema);

/** By minute: those with an incident that the tallies may not have yet. `mark` is new with each change. */
export const changedMinutes = (control: Table) =>
  new Partition(control, 'stats#changed', z.object({ minute: z.number(), mark: z.string() }));

/** By pass: how far back it has got through the incidents of earlier versions. */
export const backfillProgress = (control: Table) =>
  new Partition(control, 'stats#backfill', z.object({ before: z.string().optional(), done: z.boolean() }));
