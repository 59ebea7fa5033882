import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { servicesWithNoChannel } from '../../functions/notices/destinations.ts';
import { ignoredBy, type Selector, selectorsOf, selectorText, selects } from '../../shared/alarms/selector.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { approverWarnings } from './approver-warnings.ts';
import { slackWarnings } from './slack-warnings.ts';

/** What is valid, but would come as a surprise during an incident. `searchPath` is the value of PATH. */
export function warningsAbout(config: Config, searchPath: string): string[] {
  const services = servicesOf(config);
  return [
    ...channelWarnings(servicesWithNoChannel(config)),
    ...slackWarnings(config),
    ...sharedAlarms(services),
    ...approverWarnings(config),
    ...services.flatMap((service) => actionWarnings(service, searchPath)),
  ];
}

export function channelWarnings(services: readonly string[]): string[] {
  if (services.length === 0) return [];
  return [`There is no channel under notify for ${services.join(', ')}, so nobody is told of an incident there.`];
}

function sharedAlarms(services: readonly Service[]): string[] {
  const takenBy = new Map<string, Service>();
  return services.flatMap((service) =>
    selectorsOf(service).flatMap((selector) => {
      const pattern = selectorText(selector);
      if (ignoredBy(service).some((ignored) => covers(ignored, selector))) {
        return [`${service.name} ignores all of its alarm "${pattern}", which therefore opens no incident for it.`];
      }
      const first = takenBy.get(pattern) ?? service;
      takenBy.set(pattern, first);
      // What the first ignores of it is left for the second.
      if (first === service || ignoredBy(first).some((ignored) => covers(selector, ignored))) return [];
      const both = `${first.name} and ${service.name} both have the alarm "${pattern}".`;
      return [`${both} It opens an incident only for ${first.name}. Tell them apart with { name, labels }.`];
    }),
  );
}

/** Whether `wide` matches all that `narrow` does. A `?` would match a `*` here, so with one only equals count. */
function covers(wide: Selector, narrow: Selector): boolean {
  if (selectorText(wide).includes('?') && selectorText(narrow).includes('*')) {
    return selectorText(wide) === selectorText(narrow);
  }
  return selects(wide, { name: narrow.name, labels: Object.fromEntries(narrow.labels) });
}

function actionWarnings(service: Service, searchPath: string): string[] {
  return Object.entries(service.actions).flatMap(([name, action]) => {
    const unused = !service.runbook.some((entry) => entry.action === name);
    const { command, undo, cwd = '.' } = action.type === 'command' ? action : {};
    const [fault, undoFault] = [command, undo].map((words) => words && commandFault(words[0] ?? '', cwd, searchPath));
    const faults = [
      unused ? 'is in no runbook entry, so it will never be proposed unless a person picks it' : undefined,
      fault,
      undoFault && undoFault !== fault ? `has an undo that ${undoFault}` : undefined,
    ];
    return faults.flatMap((one) => (one ? [`The action ${name} of ${service.name} ${one}.`] : []));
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
