import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { listedAs } from '../../../functions/approvers/people.ts';
import { ruleFor } from '../../../functions/approvers/rule.ts';
import { resourceOf } from '../../../functions/resources/identity.ts';
import { configSchema, findService } from '../../../shared/config/config.ts';
import { iamIdentityOf } from '../../../shared/config/people.ts';
import { configProblems } from '../../../shared/config/problems.ts';
import { progressText, ruleText, strictestOf, tally } from '../../../shared/incident/approval.ts';

const IAM = 'arn:aws:iam::123456789012';
const STS = 'arn:aws:sts::123456789012:assumed-role';
const SSO = 'AWSReservedSSO_OnCall_0123456789abcdef';

describe('the strictest of several rules', () => {
  const groups = (maxLength) => fc.subarray(['a', 'b', 'c'], { maxLength });
  const rules = fc.array(fc.record({ count: fc.integer({ min: 1, max: 3 }), groups: groups(1) }), { minLength: 1 });
  const person = fc.constantFrom('ana', 'ben', 'cy', 'di', undefined);
  const approvers = fc.array(fc.record({ person, groups: groups(3) }), { maxLength: 8 });
  const isMet = (rule, given) => tally(rule, given).missing === 0;

  it('is met only when each of them is, and never by fewer known people than a count above one', () => {
    const property = fc.property(rules, approvers, (all, given) => {
      if (!isMet(strictestOf(all), given)) return;
      for (const {
        count,
        groups: [group],
      } of all) {
        const members = given.filter((one) => !group || one.groups.includes(group));
        const heads = count > 1 ? new Set(members.flatMap((one) => one.person ?? [])).size : members.length;
        expect(heads).toBeGreaterThanOrEqual(count);
      }
    });
    fc.assert(property, { seed: 16, numRuns: 500 });
  });

  it('can be met by groups that have no member in common', () => {
    const property = fc.property(rules, (all) => {
      const given = ['a', 'b', 'c'].flatMap((group) => [1, 2, 3].map((n) => ({ person: group + n, groups: [group] })));
      return isMet(strictestOf(all), given);
    });
    fc.assert(property, { seed: 16 });
  });

  it('says who is missing', () => {
    const rule = strictestOf([
      { count: 2, groups: ['payments'] },
      { count: 1, groups: ['data'] },
    ]);
    expect(ruleText(rule)).toBe('1 from data and 2 from payments');
    expect(progressText(rule, [{ person: 'ana', groups: ['payments'] }])).toBe(
      '1 of 3 approvals; it still needs 1 from data and 1 from payments.',
    );
  });
});

describe('a resource is shared', () => {
  const HOST = 'db.example.com';
  const db = (more) => ({ dependencies: { db: { type: 'postgres', ...more } } });

  it.each([
    ['at the same address, however it is written', db({ url: 'postgres://app@DB.example.com:5432/other' }), 2],
    ['under its identifier', db({ url: 'postgres://app@proxy.example.com/shop', rds: 'shop' }), 2],
    ['and not by a service with another', db({ url: 'postgres://app@other.example.com/shop' }), undefined],
  ])('%s', (_how, pay, count) => {
    const services = {
      shop: db({ url: `postgres://app@${HOST}/shop`, rds: 'shop' }),
      pay: { ...pay, approval: { count: 2 } },
    };
    const scope = { config: configSchema.parse({ services }), deployment: {} };
    const shop = findService(scope.config, 'shop');
    expect(ruleFor(scope, shop, [resourceOf(scope, shop, 'db')])?.count).toBe(count);
  });
});

it('gives a service that reaches a resource only through others a say once it waits for the fix', () => {
  const db = { endpoints: [{ url: 'http://db' }] };
  const services = { db, api: { calls: ['db'] }, web: { calls: ['api'], approval: { count: 2 } } };
  const scope = { config: configSchema.parse({ services }), deployment: {} };
  const service = findService(scope.config, 'db');
  const countWith = (waiting) => ruleFor(scope, service, [resourceOf(scope, service)], waiting)?.count;
  expect([countWith([]), countWith(['web'])]).toEqual([undefined, 2]);
});

describe('people', () => {
  it.each([
    [`${STS}/${SSO}/ana@example.com`, 'ana@example.com'],
    [`${STS}/${SSO}/ben@example.com`, undefined],
    [`${STS}/ana/anything`, undefined],
    ['arn:aws:iam::210987654321:user/ana', undefined],
    ['arn:aws:sts::123456789012:federated-user/ana', undefined],
    [`${IAM}:root`, undefined],
  ])('takes %s for %s', (arn, person) => {
    const people = { 'ana@example.com': { iam: [`${IAM}:user/ana`, `${STS}/${SSO}/ana@example.com`] } };
    expect(listedAs(configSchema.parse({ people }), 'iam', iamIdentityOf(arn))?.person).toBe(person);
  });

  const two = (ana, ben) => ({ people: { 'ana@example.com': ana, 'ben@example.com': ben } });
  const approval = (rule) => ({ services: { shop: { endpoints: [{ url: 'http://shop' }], approval: rule } } });

  it.each([
    [two({ slack: 'U0ANA' }, { slack: 'U0ANA' }), 'also given for ana@example.com'],
    [two({ iam: [`${IAM}:role/a/ops`] }, { iam: [`${IAM}:role/Ops`] }), 'also given for ana@example.com'],
    [two({ iam: [`${STS}/OnCall/ana`] }, {}), 'chooses that name'],
    [two({ iam: [`${IAM}:role/aws-reserved/sso.amazonaws.com/${SSO}`] }, {}), 'everyone with its permission set'],
    [two({ iam: [7] }, { iam: 'ben' }), 'iam'],
    [two({ slack: '@ana' }, null), 'Slack member ID'],
    [{ people: { 'ana@example.com': {}, 'ANA@example.com': {} } }, 'the same address'],
    [{ people: { ana: {} } }, 'email address'],
    [approval({ count: 0 }), 'count'],
    [approval({ count: 1.5 }), 'count'],
    [approval({ group: 'two words' }), 'one group'],
  ])('refuses %j', (config, words) => {
    expect(
      configProblems(config)
        .map(({ message }) => message)
        .join('\n'),
    ).toContain(words);
  });
});
