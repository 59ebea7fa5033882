import { MAX_DEPLOYED_RUN_BYTES, MAX_RUN_BYTES } from '../shared/contract/agents.ts';
import { decodeJson } from '../shared/decode.ts';
import { fitRun } from '../shared/guards/fit-run.ts';
import { parseRun, type RunReport } from '../shared/guards/run.ts';
import { readNamedFile } from './read-file.ts';

/** Reads an agent's run from a file, ready to be sent. One that is too large to read is reported as that. */
export async function readRun(file: string, { deployed }: { deployed: boolean }): Promise<RunReport> {
  const source = file === '-' ? 'Standard input' : file;
  const bytes = await readNamedFile(file, MAX_RUN_BYTES);
  if (bytes.length > MAX_RUN_BYTES) return { toolCalls: [], tokens: 0, iterations: 0, tooLarge: true };
  return fitRun(parseRun(decodeJson(bytes, source), source), deployed ? MAX_DEPLOYED_RUN_BYTES : MAX_RUN_BYTES);
}
