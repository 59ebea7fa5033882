import { findService } from '../../shared/config/config.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { blamedDeployment } from '../../shared/incident/blamed-deployment.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { describeParts, describeTarget } from '../../shared/resources/describe.ts';
import type { Description } from '../../shared/resources/description.ts';
import { isAbout, keyOf } from '../../shared/resources/resource-name.ts';
import type { KnownBad } from '../actions/action.ts';
import type { Runtime } from '../runtime.ts';
import type { StepContext } from '../steps/step.ts';
import { badVersions } from '../storage/partitions.ts';
import { namesIn } from './names.ts';

/** For each resource, so that its row stays small. */
const MOST_KEPT = 100;

/** Not the name of its lock, which two resources may share: version 7 of one says nothing of the other's. */
const nameOf = ({ deployment }: Runtime, part?: Description) => (part && namesIn(part, deployment)[0]) ?? '';

function resourceOfAction({ runtime, service }: StepContext, name: string): string {
  const action = service.actions[name];
  return nameOf(runtime, action && describeTarget(action, service));
}

/** The first reason for a version stands. */
async function remember({ control }: Runtime, resource: string, version: string, why: string): Promise<void> {
  await badVersions(control).update(keyOf(resource), (all = []) =>
    all.filter(isAbout(resource)).some((bad) => bad.version === version)
      ? undefined
      : [...all, { resource, version, why }].slice(-MOST_KEPT),
  );
}

/** What is remembered of the resource that one of the service's actions changes. */
export async function knownBadFor(context: StepContext, action: string): Promise<KnownBad> {
  const resource = resourceOfAction(context, action);
  const all = (await badVersions(context.runtime.control).get(keyOf(resource))) ?? [];
  return new Map(all.filter(isAbout(resource)).map(({ version, why }) => [version, why]));
}

/** Remembers the version that an approved rollback leaves, and gives all that is then known. */
export async function rememberRollback(context: StepContext, action: string, version: string): Promise<KnownBad> {
  await remember(context.runtime, resourceOfAction(context, action), version, rolledBackIn(context.board.id));
  return knownBadFor(context, action);
}

const rolledBackIn = (incident: string) => `its rollback was approved in incident ${incident}`;

/** A rollback that did not help and was undone is no sign against its version. A confirmed diagnosis still is. */
export async function forgetRollback(context: StepContext, action: string, incident: string): Promise<void> {
  const isOfIt = ({ why }: { why: string }) => why === rolledBackIn(incident);
  const resource = resourceOfAction(context, action);
  if (!resource) return;
  await badVersions(context.runtime.control).update(keyOf(resource), (all) =>
    all?.some(isOfIt) ? all.filter((bad) => !isOfIt(bad)) : undefined,
  );
}

/** Remembers the version of the deployment that a confirmed diagnosis blames. */
export async function rememberBlame(
  { board, runtime }: StepContext,
  diagnosis: Diagnosis,
  evidence: readonly Evidence[],
): Promise<void> {
  const { confidence, subject } = diagnosis;
  const blamed = findService(runtime.config, subject);
  const version = blamedDeployment(diagnosis, evidence)?.version;
  if (confidence !== 'confirmed' || !blamed || !version) return;
  for (const part of describeParts(blamed).filter(({ role }) => role === 'compute')) {
    await remember(runtime, nameOf(runtime, part), version, `incident ${board.id} confirmed that it broke ${subject}`);
  }
}
