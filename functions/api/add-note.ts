import { randomUUID } from 'node:crypto';
import type { NoteRequest } from '../../shared/contract/routes.ts';
import { InputError, Refusal } from '../../shared/errors.ts';
import { member } from '../../shared/incident/board.ts';
import { fileIncident } from '../filing/file-incident.ts';
import { whileMarkedUnfiled } from '../filing/unfiled.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

export async function addNote(runtime: Runtime, board: Board, by: string, note: NoteRequest): Promise<void> {
  const { diagnosis, ending } = board.state;
  const { right, realCause, fixed } = note;
  if (fixed && !ending) {
    throw new Refusal(409, 'The incident is still open. Take it over or reject its proposal, and then mark it fixed.');
  }
  if (right !== undefined && !diagnosis) throw new Refusal(409, 'There is no diagnosis to judge.');
  if (right && realCause && realCause !== diagnosis?.cause) {
    throw new InputError(`The diagnosis is ${diagnosis?.cause}, so it cannot be right if the cause was ${realCause}.`);
  }
  const written = { ...note, by, at: runtime.now().toISOString() };
  await whileMarkedUnfiled(runtime, board, async () => {
    await board.write('api', member('note', randomUUID().slice(0, 8), written));
    await fileIncident(runtime, board);
  });
}
