import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { servicesWithNoChannel } from '../../functions/notices/destinations.ts';
import { alarmPatternsOf } from '../../shared/alarms/route.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';

/** What is valid, but would come as a surprise during an incident. `searchPath` is the value of PATH. */
export function warningsAbout(config: Config, searchPath: string): string[] {
  const services = servicesOf(config);
  return [
    ...channelWarnings(servicesWithNoChannel(config)),
    ...sharedAlarms(services),
    ...services.flatMap((service) => actionWarnings(service, searchPath)),
  ];
}

export function channelWarnings(services: readonly string[]): string[] {
  if (services.length === 0) return [];
  return [`There is no channel under notify for ${services.join(', ')}, so nobody is told of an incident there.`];
}

function sharedAlarms(services: readonly Service[]): string[] {
  const takenBy = new Map<string, string>();
  return services.flatMap((service) =>
    alarmPatternsOf(service).flatMap((pattern) => {
      const first = takenBy.get(pattern) ?? service.name;
      takenBy.set(pattern, first);
      return first === service.name
        ? []
        : [`${first} and ${service.name} both have the alarm "${pattern}". It opens an incident only for ${first}.`];
    }),
  );
}

function actionWarnings(service: Service, searchPath: string): string[] {
  return Object.entries(service.actions).flatMap(([name, action]) => {
    const unused = !service.runbook.some((entry) => entry.action === name);
    const faults = [
      unused ? 'is in no runbook entry, so it will never be proposed' : undefined,
      action.type === 'command' ? commandFault(action.command[0] ?? '', action.cwd ?? '.', searchPath) : undefined,
    ];
    return faults.flatMap((fault) => (fault ? [`The action ${name} of ${service.name} ${fault}.`] : []));
  });
}

function commandFault(program: string, cwd: string, searchPath: string): string | undefined {
  if (!existsSync(cwd)) return `would fail: its folder ${cwd} does not exist`;
  const folders = program.includes('/') ? ['.'] : searchPath.split(delimiter);
  if (folders.some((folder) => isProgram(resolve(cwd, folder, program)))) return undefined;
  // With spaces, it is likely a whole command line, whose arguments may hold a secret.
  if (/\s/.test(program)) return 'would fail: give its program and each argument as separate items of the list';
  return `would fail: there is no program ${program} that can be run`;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
