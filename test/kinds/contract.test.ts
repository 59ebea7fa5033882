import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { actionFor } from '../../functions/actions/catalogue.ts';
import { loadAction } from '../../functions/actions/load-action.ts';
import { resourceOf, targetOf } from '../../functions/resources/identity.ts';
import { demandsOf } from '../../infra/grants/demands.ts';
import { KINDS } from '../../kinds/list.ts';
import { KIND_CAUSES } from '../../kinds/parts/causes.ts';
import { examplesOf } from '../../scripts/manual/kind-parts.ts';
import { PARTS, partLists } from '../../scripts/part-lists.ts';
import { configSchema, servicesOf } from '../../shared/config/config.ts';
import { CAUSES, traitsOf } from '../../shared/incident/causes.ts';
import { COMMON_CAUSES } from '../../shared/incident/common-causes.ts';
import { COMMON_SIGNATURES, SIGNATURES } from '../../shared/logs/signatures.ts';
import { traitsOfAction } from '../../shared/resources/describe.ts';

const deployment = { region: 'eu-west-1', account: '111122223333' };
const typeOf = (schema) => schema.shape.type.value;

async function partsOf(kind) {
  const found = Object.entries(PARTS).filter(([, file]) => existsSync(`kinds/${kind}/${file}`));
  const load = async ([part, file]) => [part, (await import(/* @vite-ignore */ `../../kinds/${kind}/${file}`))[part]];
  return Object.fromEntries(await Promise.all(found.map(load)));
}

const SECTIONS = ['Keys', 'In a CDK app', 'What is checked', 'Causes', 'Actions', 'Rights', 'Limits'];

/** The text under each heading of a kind's page of the manual. */
function sectionsOf(kind) {
  const [, ...sections] = readFileSync(`docs/kinds/${kind}.md`, 'utf8').split(/^## /m);
  return Object.fromEntries(sections.map((section) => [section.split('\n')[0], section]));
}

it('every folder is in the list, and the lists of parts are up to date', () => {
  const folders = readdirSync('kinds').filter((name) => !['list.ts', 'parts', 'database'].includes(name));
  expect(folders.toSorted()).toEqual(KINDS.toSorted());
  for (const [path, text] of partLists()) expect(readFileSync(path, 'utf8'), 'run npm run generate').toBe(text);
});

describe.each(await Promise.all(KINDS.map(async (kind) => [kind, await partsOf(kind)])))('%s', (kind, parts) => {
  const { config, evidence, wordings } = parts;
  const examples = examplesOf(kind);
  const services = examples.flatMap((example) => servicesOf(example).map((service) => ({ config: example, service })));
  const probesOf = (scope) =>
    ['checks', 'states', 'changes', 'logs', 'queries'].flatMap(
      (part) => parts[part]?.({ ...scope, deployed: true }) ?? [],
    );

  it('has a page whose examples use each of its keys and actions', () => {
    const used = services.flatMap(({ service }) => [
      ...[...Object.values(service.dependencies), ...Object.values(service.actions)].map(({ type }) => type),
      ...Object.keys({ ...service, ...service.runsOn }),
    ]);
    const own = [
      ...[config.dependency ?? [], config.actions ?? []].flat().map(typeOf),
      ...Object.keys({ ...config.runsOn, ...config.service }),
    ];
    expect(services).not.toEqual([]);
    expect(own.filter((name) => !used.includes(name))).toEqual([]);
  });

  it('has a page with the usual sections, and the tables that come from its code', () => {
    const sections = sectionsOf(kind);
    const page = Object.values(sections).join('');
    const actions = config.actions ?? [];
    const tables = [
      ...(evidence ? [`${kind}-keys`] : []),
      ...actions.filter(({ shape }) => Object.keys(shape).length > 1).map((action) => `${typeOf(action)}-keys`),
      `${kind}-rights`,
    ];
    expect(Object.keys(sections)).toEqual(SECTIONS);
    expect(tables.filter((name) => !page.includes(`<!-- generated: ${name} -->`))).toEqual([]);
    expect(actions.map(typeOf).filter((type) => !sections.Actions.includes(`### \`${type}\``))).toEqual([]);
    expect(sections['In a CDK app'].includes('```ts')).toBe(parts.cdk !== undefined);
  });

  it('has rules unless it only acts and, if it has evidence, a probe and a view', () => {
    const onlyActs = !evidence && Object.keys(config).join() === 'actions';
    expect(parts.rules === undefined).toBe(onlyActs);
    expect(Object.keys(parts.view ?? {})).toEqual(evidence ? [evidence.schema.shape.kind.value] : []);
    expect(services.flatMap(probesOf).length > 0).toBe(evidence !== undefined);
  });

  it('adds no probe to a service that does not use it', () => {
    const other = configSchema.parse({ services: { plain: { logs: [{ group: 'plain' }] } } });
    expect(probesOf({ config: other, service: servicesOf(other)[0] })).toEqual([]);
  });

  it('states rights that its page gives, and none to change anything for a probe', () => {
    const page = readFileSync(`docs/kinds/${kind}.md`, 'utf8');
    const rightsOf = (needs) => needs.flatMap(({ rights = [] }) => rights.flatMap(({ actions }) => actions));
    const ofProbes = rightsOf(services.flatMap(probesOf).map(({ needs }) => needs));
    const ofActions = services.flatMap(({ service }) =>
      Object.entries(service.actions)
        .filter(([, { type }]) => type in (parts.actions ?? {}))
        .flatMap(([name]) => rightsOf(Object.values(actionFor(service, name).needs))),
    );
    const general = /^secretsmanager:/;
    const unlisted = (right) => !general.test(right) && !page.includes(right.split(':')[1]);
    expect([...ofProbes, ...ofActions].filter(unlisted)).toEqual([]);
    // The user's own check is the one thing that a probe runs.
    expect(ofProbes.filter((right) => !/:(Describe|Get|List|Filter|GET$)/.test(right))).toEqual(
      kind === 'custom' ? ['lambda:InvokeFunction'] : [],
    );
  });

  it('locks what an action changes, and gives a resource one lock whichever service names it', () => {
    for (const { config: example, service } of services) {
      const scope = { config: example, deployment };
      const twin = { ...service, name: 'twin' };
      for (const [name, { type }] of Object.entries(service.dependencies)) {
        // Nothing says what the user's own check looks at.
        const shared = type !== 'custom';
        expect(resourceOf(scope, service, name).id === resourceOf(scope, twin, name).id).toBe(shared);
      }
      for (const action of Object.values(service.actions).filter(({ type }) => type in (parts.actions ?? {}))) {
        expect(parts.describe.actions[action.type]).toBe(traitsOfAction(action));
        const locks = [service, twin].map((one) => targetOf(scope, one, action, one.name).id);
        if (traitsOfAction(action).changes !== 'blamed') expect(locks[0]).toBe(locks[1]);
      }
    }
  });

  it('has a reverse, within the rights of the action, for just those actions that the manual says can be undone', async () => {
    const manual = readFileSync('docs/actions.md', 'utf8');
    for (const { service } of services) {
      for (const [name, { type }] of Object.entries(service.actions)) {
        if (!(type in (parts.actions ?? {}))) continue;
        const [, said] = new RegExp(`^\\|[^|]*\`${type}\`[^|]*\\| (Yes|No) \\|`, 'm').exec(manual) ?? [];
        const action = await loadAction(service, name);
        const reverse = action.reverse?.({ parameters: {} });
        expect([type, said]).toEqual([type, reverse ? 'Yes' : 'No']);
        if (!reverse) continue;
        expect([reverse.needs, reverse.reverse, reverse.versionLeft]).toEqual([action.needs, undefined, undefined]);
      }
    }
  });

  it('can be discovered if AWS itself tells its probes of it', () => {
    const actions = services
      .flatMap(probesOf)
      .flatMap(({ needs }) => needs.rights?.flatMap((one) => one.actions) ?? []);
    const asksAws = actions.some(
      (action) => /:(Describe|Get|List|GET$)/.test(action) && !action.startsWith('secretsmanager:'),
    );
    expect(parts.discover?.open !== undefined).toBe(asksAws);
  });

  it('adds its wordings, in lower case, to signatures that exist', () => {
    const common = COMMON_SIGNATURES.map(({ id }) => id);
    expect(Object.keys({ ...wordings?.phrases, ...wordings?.whereNamed }).filter((id) => !common.includes(id))).toEqual(
      [],
    );
    expect((wordings?.signatures ?? []).filter(({ before }) => before && !common.includes(before))).toEqual([]);
    const phrases = [
      ...Object.values(wordings?.phrases ?? {}),
      ...(wordings?.signatures ?? []).map((one) => one.phrases),
    ].flat();
    expect(phrases.filter((phrase) => typeof phrase === 'string' && phrase !== phrase.toLowerCase())).toEqual([]);
  });
});

it('every cause has one owner, a depth of its own and a row in the manual', () => {
  expect([COMMON_CAUSES, ...KIND_CAUSES].flatMap(Object.keys)).toEqual(CAUSES);
  const faults = CAUSES.filter((cause) => cause !== 'no-fault' && cause !== 'inconclusive');
  expect(new Set(faults.map((cause) => traitsOf(cause).depth)).size).toBe(faults.length);
  const page = readFileSync('docs/diagnosis.md', 'utf8');
  expect(CAUSES.filter((cause) => !page.includes(`\`${cause}\``))).toEqual([]);
  expect(new Set(SIGNATURES.map(({ id }) => id)).size).toBe(SIGNATURES.length);
});

it('a service with one endpoint gets no right from any kind', () => {
  const config = configSchema.parse({
    services: { plain: { readAlarms: false, endpoints: [{ url: 'https://a.example' }] } },
  });
  const demands = Object.values(demandsOf(config)).flat();
  expect(demands.filter(({ by }) => by.startsWith('The probe')).map(({ by }) => by)).toEqual([
    'The probe endpoint:/ of plain',
  ]);
  expect(demands.flatMap(({ needs }) => needs.rights ?? [])).toEqual([]);
});
