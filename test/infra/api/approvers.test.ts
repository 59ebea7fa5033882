import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { User } from 'aws-cdk-lib/aws-iam';
import { expect, it } from 'vitest';
import { IncidentResponder } from '../../../infra/responder.ts';
import { resourcesOf } from '../../../infra/upgrade/template.ts';
import { newApp } from '../deployed.ts';
import { COMPANY, stackOf } from '../upgrade/files.ts';

const service = (group) => ({ endpoints: [{ url: 'https://shop.example.com' }], approval: { count: 2, group } });
const services = { shop: service('payments'), refunds: service('payments'), blog: service('approvers') };
const groupsIn = (template) =>
  resourcesOf(template, 'AWS::Cognito::UserPoolGroup').map(({ Properties }) => Properties.GroupName);

it("gives its own pool each service's group once, and deploys people", () => {
  const people = { 'ana@example.com': { slack: 'U0ANA', groups: ['payments'] } };
  const { template } = stackOf({ services, people });
  expect(groupsIn(template).sort()).toEqual(['approvers', 'payments']);
  const [{ Properties }] = resourcesOf(template, 'Custom::PizarraConfig');
  expect(JSON.parse(Properties.Json)).toMatchObject({ people, services });
});

it("adds no group to a company's pool", () => {
  expect(groupsIn(stackOf({ services, console: { company: COMPANY } }).template)).toEqual([]);
});

it('takes an ARN that only the deployment knows', () => {
  const stack = new Stack(newApp(), 'Shop');
  const people = { 'ana@example.com': { iam: [new User(stack, 'Ana').userArn] } };
  new IncidentResponder(stack, 'Responder', { people }).watch('shop', services.shop);
  const [config] = Object.values(Template.fromStack(stack).findResources('Custom::PizarraConfig'));
  expect(config.Properties.Values).toContainEqual({ 'Fn::GetAtt': [expect.stringMatching(/^Ana/), 'Arn'] });
});
