import type { DocumentParameter } from '@aws-sdk/client-ssm';
import * as z from 'zod';
import type { Action, Progress, RunContext } from '../../functions/actions/action.ts';
import { awsAction, demand } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import type { Named } from '../../shared/aws/names.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { canonicalJson, hashOf } from '../../shared/hash.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { ROLE_PARAMETER } from './kind.ts';
import { asTexts, type Given, mistakesIn } from './parameters.ts';
import { progressOf } from './progress.ts';
import { documentNamed, needsOf } from './target.ts';

/** Between Pizarra's clock and SSM's. */
const SKEW_MS = 5000;
/** A start that was cut short may still have been on its way, and SSM's list lags behind it. */
const LISTED_WITHIN_MS = 3 * 60_000;

/** The document's own parameters may hold a secret, so it is the proposal's fingerprint that covers them. */
const parameters = z.object({ version: z.string(), hash: z.string(), passesRole: z.boolean() });

export function automationAction(config: ActionConfigOf<'ssm-automation'>): Action {
  const document = documentNamed(config.document);
  const { parameters: configured = {}, description } = config;
  const role = config.role ?? (asTexts(configured)[ROLE_PARAMETER]?.[0] || undefined);
  const givenWith = (passesRole: boolean): Given => ({ ...configured, ...(passesRole && { [ROLE_PARAMETER]: role }) });

  const running = (asked: string | undefined) =>
    awsAction({
      needs: needsOf(document, role),
      timeoutMs: 60 * 60_000,
      parameters,

      async decide(signal) {
        const found = await (await import('./client.ts')).describeDocument(document, asked, signal);
        const label = `The SSM document ${document.name}`;
        demand(
          found,
          `${label} ${asked ? `has no version ${asked}, or ` : ''}does not exist in this account and Region.`,
        );
        const { DocumentType, Status = 'Active', DocumentVersion: version = '', Hash: hash, Parameters = [] } = found;
        demand(
          DocumentType === 'Automation',
          `${label} is of type ${DocumentType}. Only an Automation document can be run.`,
        );
        demand(Status === 'Active', `${label} is ${Status}, and not Active.`);
        demand(/^\d+$/.test(version) && hash, `${label} came with no version and hash to pin.`);
        const passesRole = role !== undefined && Parameters.some(({ Name }) => Name === ROLE_PARAMETER);
        const given = givenWith(passesRole);
        const mistakes = mistakesIn(given, Parameters);
        demand(mistakes.length === 0, clip(`Version ${version} of ${document.name} ${mistakes.join(' It ')}`, 2000));
        return {
          summary: `Run version ${version} of the SSM Automation document ${document.name}${description ? `: ${description}` : ''}`,
          target: document.id,
          parameters: { version, hash, passesRole },
          before: `version ${version}, with the hash ${hash.slice(0, 12)}`,
          after: 'run once',
          details: [whoRuns(role, passesRole), ...parameterLines(given, Parameters)],
          undo: cannotUndo('Pizarra cannot see what the document does, so it cannot reverse it.'),
          sideEffects: [
            'Whatever the document does. Stopping it undoes nothing.',
            'Documents that it calls in turn are not pinned.',
          ],
        };
      },

      async act({ version, passesRole }, { incident, signal }) {
        const { startExecution } = await import('./client.ts');
        const texts = asTexts(givenWith(passesRole));
        // SSM refuses an empty map.
        const Parameters = Object.keys(texts).length > 0 ? texts : undefined;
        const input = { DocumentVersion: version, Parameters, ClientToken: tokenFor(incident) };
        return { result: 'running', handle: await startExecution(document, input, signal) };
      },

      async follow({ version, passesRole }, context) {
        if (!context.handle) return findLost(document, version, givenWith(passesRole), context);
        return progressOf(await (await import('./client.ts')).getExecution(document, context.handle, context.signal));
      },
    });

  return {
    ...running(config.version?.toString()),
    // The default may have moved since. What was approved is the version that the proposal names.
    start: (plan, context) => running(parameters.parse(plan.parameters).version).start(plan, context),
  };
}

/** SSM takes only a UUID. An incident runs one action, so a second start with its token is no second run. */
const tokenFor = (incident: string) =>
  hashOf(['ssm-automation', incident]).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');

function whoRuns(role: string | undefined, passesRole: boolean): string {
  if (passesRole) return `It runs as the role ${role}.`;
  const own = "the role that the document itself names or, if it names none, with Pizarra's own rights";
  return role
    ? `The document has no ${ROLE_PARAMETER} to take ${role}. It runs as ${own}.`
    : `No role is given. It runs as ${own}. On AWS, Pizarra may then pass no role, and a step fails on a right that it lacks.`;
}

function parameterLines(given: Given, declared: readonly DocumentParameter[]): string[] {
  const texts = asTexts(given);
  return declared.flatMap(({ Name = '', DefaultValue }) => {
    if (Name === ROLE_PARAMETER && texts[Name]) return [];
    const value = texts[Name]?.join(', ') ?? (DefaultValue && `${DefaultValue} (the default)`);
    return value ? `${Name}: ${clip(oneLine(value), 1000)}` : [];
  });
}

/** The reply to the start was lost. SSM cannot be asked by the token, so the run is known by its time and parameters. */
async function findLost(document: Named, version: string, given: Given, context: RunContext): Promise<Progress> {
  const { executionsSince, getExecution } = await import('./client.ts');
  const { startedAt, now, signal } = context;
  const ids = await executionsSince(document, version, new Date(startedAt.getTime() - SKEW_MS), signal);
  const runs = await Promise.all(ids.map((id) => getExecution(document, id, signal)));
  const [run, ...others] = runs.filter(({ Parameters = {} }) =>
    Object.entries(asTexts(given)).every(
      ([name, texts]) => canonicalJson(Parameters[name] ?? []) === canonicalJson(texts),
    ),
  );
  if (run && others.length === 0) return progressOf(run);
  if (!run && now.getTime() - startedAt.getTime() < LISTED_WITHIN_MS) return { result: 'running' };
  const lost = `The reply to the start of ${document.name} was lost`;
  return ids.length > 0
    ? { result: 'unknown', detail: `${lost}, and its run cannot be told apart among ${ids.slice(0, 10).join(', ')}.` }
    : { result: 'failed', detail: `${lost}, and SSM lists no run of it since: the call did not land.` };
}
