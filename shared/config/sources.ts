import * as z from 'zod';
import { KIND_CONFIG } from '../../kinds/parts/config.ts';
import { collect, merged, nonEmpty } from './kind-config.ts';
import { text } from './values.ts';

export const changeSourceSchema = z.strictObject({
  file: text.describe(
    'A record of deployments: one JSON object a line, with at and, if known, version and description.',
  ),
});

const platforms = merged(collect(KIND_CONFIG, 'runsOn'));

export const runsOnSchema = z.strictObject({
  pidFile: text.optional().describe('A file whose first line is the pid of a process on this machine.'),
  ...platforms,
});

/** For a message: the keys that say what a service runs on in AWS. */
export const RUNS_ON_AWS = Object.keys(platforms)
  .map((key) => `runsOn.${key}`)
  .join(' or ');

/** The keys that kinds add to a service itself. */
export const kindKeys = merged(collect(KIND_CONFIG, 'service'));

export const dependencySchema = z.discriminatedUnion('type', nonEmpty(collect(KIND_CONFIG, 'dependency')));

export const DEPENDENCY_TYPES = dependencySchema.options.map(({ shape }) => shape.type.value);

export type Dependency = z.infer<typeof dependencySchema>;
export type WrittenDependency = z.input<typeof dependencySchema>;
export type DependencyOf<Type extends Dependency['type']> = Extract<Dependency, { type: Type }>;
