import { existsSync, readFileSync } from 'node:fs';
import { parseConfig } from '../../config-file/load.ts';
import type { Actions } from '../../functions/actions/action.ts';
import type { ProbesOf } from '../../functions/probes/probe.ts';
import type { KINDS } from '../../kinds/list.ts';
import type { Config } from '../../shared/config/config.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { PARTS } from '../part-lists.ts';

export type Kind = (typeof KINDS)[number];

const PROBE_PARTS = ['checks', 'states', 'changes', 'logs', 'queries'] as const;

/** The parts of a kind that its page is written from. */
export interface KindParts {
  readonly config: KindConfig;
  readonly actions: Actions;
  readonly probes: readonly ProbesOf[];
}

async function load<Part>(kind: Kind, part: keyof typeof PARTS): Promise<Part | undefined> {
  const file = new URL(`${kind}/${PARTS[part]}`, new URL('../../kinds/', import.meta.url));
  return existsSync(file) ? (await import(/* @vite-ignore */ file.href))[part] : undefined;
}

export async function partsOf(kind: Kind): Promise<KindParts> {
  const probes = await Promise.all(PROBE_PARTS.map((part) => load<ProbesOf>(kind, part)));
  return {
    config: (await load<KindConfig>(kind, 'config')) ?? {},
    actions: (await load<Actions>(kind, 'actions')) ?? {},
    probes: probes.filter((one) => one !== undefined),
  };
}

/** The configurations on a kind's page. Every variable in them stands for a password. */
export function examplesOf(kind: Kind): Config[] {
  const page = `docs/kinds/${kind}.md`;
  return [...readFileSync(page, 'utf8').matchAll(/^```yaml\n(.*?)^```$/gms)].map(([, yaml = '']) => {
    const variables = [...yaml.matchAll(/\$\{(\w+)/g)].map(([, name]) => [name, 'an-example-password']);
    return parseConfig(yaml, page, Object.fromEntries(variables)).config;
  });
}
