import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { INCIDENT_ID } from '../../shared/incident/id.ts';
import { writeAtomically } from './data-folder.ts';

const checkpointSchema = z.object({
  state: z.string(),
  input: z.json(),
  /** The incident's blackboard had at least this many entries then. If it has fewer now, some were lost. */
  entries: z.number().optional(),
});
const inputSchema = z.object({ incident: z.string() });

/** The top-level state that an execution last entered, and its input. */
export type Checkpoint = z.infer<typeof checkpointSchema>;

/** One file for each unfinished execution. */
export class Checkpoints {
  constructor(
    private readonly folder: string,
    private readonly entriesOf: (incident: string) => number,
  ) {}

  names(): string[] {
    const names = readdirSync(this.folder).flatMap((file) => (file.endsWith('.json') ? [file.slice(0, -5)] : []));
    return names.filter((name) => INCIDENT_ID.test(name));
  }

  has(name: string): boolean {
    return existsSync(this.pathOf(name));
  }

  /** Returns nothing if the file is missing or damaged. */
  read(name: string): Checkpoint | undefined {
    try {
      const checkpoint = checkpointSchema.parse(JSON.parse(readFileSync(this.pathOf(name), 'utf8')));
      return inputSchema.parse(checkpoint.input).incident === name ? checkpoint : undefined;
    } catch {
      return undefined;
    }
  }

  save(name: string, checkpoint: Checkpoint): void {
    writeAtomically(this.pathOf(name), { ...checkpoint, entries: this.entriesOf(name) });
  }

  remove(name: string): void {
    rmSync(this.pathOf(name), { force: true });
  }

  pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
