import type { Command } from 'commander';
import type { ApiClient } from '../../shared/contract/client.ts';
import type { ProbeTrial } from '../../shared/contract/routes.ts';
import type { Receipt } from '../../shared/incident/records.ts';
import { plural } from '../../shared/text.ts';
import { channelWarnings, warningsAbout } from '../config/warnings.ts';
import { type Link, withApi } from '../connect/with-api.ts';
import { DEFAULT_CONFIG, type Options, optionsOf } from '../options.ts';
import { markOf, section, table } from '../render/layout.ts';
import { print } from '../terminal.ts';

// Services often share a database, which has few connections to spare.
const SERVICES_AT_ONCE = 4;

interface ServiceTrial {
  readonly name: string;
  readonly probes: readonly Omit<ProbeTrial, 'data'>[];
}

interface Findings {
  readonly services: readonly ServiceTrial[];
  readonly warnings: readonly string[];
  /** With `--notify`. */
  readonly channels?: readonly Receipt[];
}

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('validate the configuration and try every probe once, changing nothing')
    .argument('[services...]', 'only these')
    .option('--notify', 'also send a test notice to each channel')
    .action(async (names: string[], _own, command: Command) => {
      const options = optionsOf<{ notify?: boolean }>(command);
      const ofTheFile = await localWarnings(options);
      const check = async ({ api }: Link): Promise<Findings> => {
        const session = await api.session();
        const services = await tryProbes(api, names.length > 0 ? names : session.services);
        const ofProbes = services.flatMap(({ name, probes }) =>
          probes.flatMap(({ warning }) => (warning ? `${name}: ${warning}` : [])),
        );
        return {
          services,
          warnings: [...(options.stack ? channelWarnings(session.servicesWithNoChannel) : ofTheFile), ...ofProbes],
          channels: options.notify ? await api.testChannels(names.length > 0 ? names : undefined) : undefined,
        };
      };
      const findings = await withApi(options, check, { scratch: true });
      const { services, channels } = findings;
      // A service that is down is no fault of the configuration. A probe that cannot look is.
      const canLook = services.every(({ probes }) => probes.every(({ status }) => status !== 'failed'));
      const ok = canLook && (!channels || (channels.length > 0 && channels.every((receipt) => receipt.ok)));
      print(options, { ok, ...findings }, () => render(options, findings));
      if (!ok) process.exitCode = 1;
    });
}

async function localWarnings({ stack, config = DEFAULT_CONFIG }: Options): Promise<string[]> {
  if (stack) return [];
  const { loadConfig } = await import('../../config-file/load.ts');
  return warningsAbout(loadConfig(config, process.env).config, process.env.PATH ?? '');
}

async function tryProbes(api: ApiClient, names: readonly string[]): Promise<ServiceTrial[]> {
  const trials: ServiceTrial[] = [];
  for (let next = 0; next < names.length; next += SERVICES_AT_ONCE) {
    const batch = names.slice(next, next + SERVICES_AT_ONCE).map(async (name) => {
      const probes = await api.check(name);
      return { name, probes: probes.map(({ data, ...trial }) => trial) };
    });
    trials.push(...(await Promise.all(batch)));
  }
  return trials;
}

function render(options: Options, { services, warnings, channels }: Findings): string {
  const subject = options.stack ? `The stack ${options.stack} answers` : `${options.config ?? DEFAULT_CONFIG} is valid`;
  const tables = services.map(({ name, probes }) => {
    const rows = probes.map((trial) => [
      `${markOf(trial)} ${trial.probe}`,
      trial.partial ? `${trial.summary} (${trial.partial})` : trial.summary,
    ]);
    return `${name}\n${table(rows, '  ')}`;
  });
  const verdict = services.length > 0 ? [verdictOf(services.flatMap(({ probes }) => probes))] : [];
  const refusing = channels?.filter(({ ok }) => !ok).length ?? 0;
  if (refusing > 0) verdict.push(`${plural(refusing, 'channel')} did not take the test notice.`);
  const opening = `${subject}: ${plural(services.length, 'service')}.`;
  return [
    opening,
    ...tables,
    ...section('To mend', [...new Set(services.flatMap(({ probes }) => probes.flatMap(({ remedy }) => remedy ?? [])))]),
    ...section('Test notices', channels ? receiptLines(channels) : []),
    ...section('Warnings', warnings),
    ...verdict,
  ].join('\n\n');
}

function receiptLines(receipts: readonly Receipt[]): string[] {
  if (receipts.length === 0) return ['✗ There is no channel to send one to.'];
  return receipts.map(({ channel, ok, detail }) => (ok ? `✓ ${channel} took it` : `✗ ${channel}: ${detail}`));
}

function verdictOf(probes: ServiceTrial['probes']): string {
  const blind = probes.filter(({ status }) => status === 'failed').length;
  const failing = probes.filter(({ ok }) => ok === false).length;
  const sight =
    blind > 0
      ? `${blind} of ${plural(probes.length, 'probe')} could not look (?), and would be a gap in an incident.`
      : 'Every probe could look.';
  return failing > 0 ? `${sight} ${failing} found a fault (✗).` : sight;
}
