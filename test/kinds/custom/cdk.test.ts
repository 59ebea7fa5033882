import { expect, it } from 'vitest';
import { IncidentResponder } from '../../../infra/index.ts';
import { arn, deploy, inVpc, newStack } from '../../infra/deployed.ts';
import { newFunction } from '../../infra/estate.ts';

function watching(dependencyIn) {
  const stack = newStack();
  new IncidentResponder(stack, 'Responder').watch('worker', { dependencies: { jobs: dependencyIn(stack) } });
  return deploy(stack);
}

it("lets only the dependency check invoke the user's function, from outside any VPC", () => {
  const deployed = watching((stack) => ({ type: 'custom', function: newFunction(stack, 'CheckJobs') }));
  expect(deployed.whoMay('lambda:InvokeFunction', arn('lambda', 'function:<CheckJobs>'))).toEqual(['check-dependency']);
  expect(inVpc(deployed)).toEqual([]);
});

it.each([
  [{ type: 'custom', command: ['./check'] }, 'Use a function in place of its command'],
  [{ type: 'disk', path: '/srv' }, "Use the CloudWatch agent's disk_used_percent"],
])('refuses to deploy %j, and names what to use', (dependency, words) => {
  expect(() => watching(() => dependency)).toThrow(words);
});
