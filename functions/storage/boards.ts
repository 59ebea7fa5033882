import type * as z from 'zod';
import { incidentFields, writableFields } from '../../shared/incident/board.ts';
import { Blackboard, type BlackboardProps } from './blackboard.ts';

export type Board = Blackboard<typeof incidentFields>;

const KEPT = 200;

/** Opens incidents' blackboards. A log only grows, so one that was read before needs only its tail. */
export class Boards {
  readonly #props: Omit<BlackboardProps<typeof incidentFields>, 'id' | 'schema'>;
  readonly #recent = new Map<string, Board>();

  constructor(props: Omit<BlackboardProps<typeof incidentFields>, 'id' | 'schema'>) {
    this.#props = props;
  }

  open(id: string): Promise<Board> {
    return this.lastSeen(id).refresh();
  }

  /** Costs no read, and may be behind. That is safe for a write, which catches up before it lands. */
  lastSeen(id: string): Board {
    const board = this.#recent.get(id) ?? this.unread(id);
    this.#recent.delete(id);
    this.#recent.set(id, board);
    const [oldest] = this.#recent.keys();
    if (this.#recent.size > KEPT && oldest) this.#recent.delete(oldest);
    return board;
  }

  /** The incident that a service's alarms were joining when this process last looked. It may have ended since. */
  lastSeenOpen(service: string): Board | undefined {
    return [...this.#recent.values()].findLast(
      ({ state }) => state.opened?.service === service && !state.opened.question && !state.ending,
    );
  }

  /** Shares nothing with earlier reads, as an audit must see the table as it is now. */
  unread(id: string): Board {
    return new Blackboard({ ...this.#props, id, schema: incidentFields, writeSchema: writableFields });
  }

  /** A blackboard of another kind, such as an agent's run, in the same table. */
  of<Schema extends z.ZodObject>(id: string, schema: Schema): Blackboard<Schema> {
    return new Blackboard({ ...this.#props, id, schema });
  }
}
