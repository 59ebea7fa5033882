import { DATABASE_WORDS } from '../stores.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

export const LOCKS: readonly Signature[] = [
  {
    id: 'lock-wait',
    cause: 'database-lock-contention',
    shows: 'queries waiting for locks',
    phrases: [
      sqlState('55p03'),
      ...lines(`
        cannot acquire lock exception
        (pessimistic lock|pessimistic locking failure|lock acquisition) exception
        lock wait timeout
        lock request timeout period exceeded
        database (table |)locked
        sqlite (busy|locked)
        ora (00054|30006|04021|02049)
        timeout trying to lock table
        (cannot acquire|cannot obtain|waiting for) (change log|advisory|migration|table|row|metadata) lock
        timeout trying to acquire ... advisory lock
        cannot serialize access
        resource busy and acquire with nowait
        (too much contention|transaction was aborted due to contention|transaction retry with proto refresh)
        cannot acquire ... lock on ... within
        (cannot acquire|cannot obtain|timeout waiting for) (access |row |)(share|exclusive) lock
        (serializable isolation violation|write conflict error|locked by another session|query blocked by|tuple concurrently updated|transaction conflict exception|conflict with another transaction)
        (migration table already locked|concurrent migration error)`),
    ],
    unless: ['deadlock'],
    also: [
      {
        phrases: [],
        loose: [
          '(lock|locks) ~ (timeout|contention|cannot acquire|cannot obtain|cannot get|waiting for|not granted|held by|blocked)',
          'blocked by (pid|process|session|transaction)',
        ],
        near: DATABASE_WORDS,
      },
    ],
  },
  {
    id: 'lock-wait-reported',
    cause: 'database-lock-contention',
    shows: 'queries waiting for locks',
    phrases: ['still waiting for ... (share|exclusive) lock', 'acquired ... (share|exclusive) lock on ... after'],
  },
  {
    id: 'deadlock',
    cause: 'database-lock-contention',
    shows: 'deadlocks',
    phrases: [sqlState('40p01|40001'), 'deadlock (victim|loser)', 'ora 00060', 'active record deadlocked'],
    also: [{ phrases: [], loose: ['(deadlock|deadlocked|write conflict)'], near: [...DATABASE_WORDS, 'transaction'] }],
  },
];
