import type { Command } from 'commander';
import { type Audit, entrySchema } from '../../shared/blackboard/entry.ts';
import { auditExport } from '../../shared/blackboard/exported.ts';
import type { ApiClient } from '../../shared/contract/client.ts';
import { InputError } from '../../shared/errors.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { withApi } from '../connect/with-api.ts';
import { optionsOf } from '../options.ts';
import { readNamedFile } from '../read-file.ts';
import { print } from '../terminal.ts';

interface Audited {
  readonly audit: Audit;
  readonly items: readonly unknown[];
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description("check an incident's blackboard for changes, by its hash chain")
    .argument('[id]')
    .option('--file <file>', 'an export from "log --json", in place of the stored log')
    .action(async (id: string | undefined, _own, command: Command) => {
      const options = optionsOf<{ file?: string }>(command);
      let audited: Audited;
      if (options.file) audited = auditExport(await readNamedFile(options.file), options.file, id);
      else if (id) audited = await withApi(options, ({ api }) => auditStored(api, id), { reads: true });
      else throw new InputError('Name an incident, or an exported log with --file.');

      // A chain cannot show that its end was cut off. These two can, beside the closing notice.
      const { audit, items } = audited;
      const count = items.length;
      const lastHash = entrySchema.pick({ hash: true }).safeParse(items.at(-1)).data?.hash ?? null;
      print(options, { ...audit, count, lastHash }, () =>
        [
          audit.ok ? '✓ The chain is whole.' : `✗ The chain is broken. Entry ${oneLine(audit.reason ?? '')}.`,
          `  ${count} ${count === 1 ? 'entry' : 'entries'}, last hash ${clip(oneLine(lastHash ?? 'missing'), 64)}`,
        ].join('\n'),
      );
      if (!audit.ok) process.exitCode = 1;
    });
}

/** The log is read first. It only grows, so the audit covers every entry that is counted. */
async function auditStored(api: ApiClient, id: string): Promise<Audited> {
  const items = await api.log(id);
  return { items, audit: await api.audit(id) };
}
