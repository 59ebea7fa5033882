import { Validations } from 'aws-cdk-lib';
import { ManagedPolicy, Policy, PolicyStatement, type Role } from 'aws-cdk-lib/aws-iam';
import type { Right } from '../../shared/aws/needs.ts';
import { groupBy } from '../../shared/batches.ts';
import { InputError } from '../../shared/errors.ts';
import { canonicalJson } from '../../shared/hash.ts';
import { deployedSize, packInto } from '../size.ts';

/** A right whose resources are whole ARNs. */
export interface Grant extends Right {
  readonly resources: readonly string[];
}

const MAX_POLICY_BYTES = 6144;
const MAX_MANAGED = 10;
/** One more fits inline, beside the 4 KB that a role has there for Pizarra's own resources. */
const MAX_POLICIES = MAX_MANAGED + 1;

/**
 * Gives a role its rights on watched resources. A role's inline policies hold only 10 KB in all, so these go in
 * managed policies, as many as they fill.
 */
export function attachGrants(role: Role, grants: readonly Grant[], functionName: string): void {
  const runs = packInto(onePerResource(grants), (run) => deployedSize(documentOf(run)) <= MAX_POLICY_BYTES);
  if (runs.length > MAX_POLICIES) {
    throw new InputError(
      `The rights of ${functionName} fill ${runs.length} IAM policies, and a role may have ${MAX_POLICIES}. ` +
        'Move some services to a second responder.',
    );
  }
  for (const [index, run] of runs.entries()) {
    const statements = documentOf(run).Statement.map((statement) => PolicyStatement.fromJson(statement));
    const policy = new (index < MAX_MANAGED ? ManagedPolicy : Policy)(role, `Watched${index + 1}`, {
      roles: [role],
      statements,
    });
    Validations.of(policy).acknowledge({
      id: 'AwsSolutions-IAM5',
      reason:
        'IAM cannot scope reading metrics, alarms, events or task definitions. Other wildcards cover the parts of ' +
        'one named resource, such as its log streams, versions or tasks.',
    });
  }
}

const kindOf = ({ actions, conditions }: Grant) => canonicalJson([actions, conditions]);

/** Each resource once, with all its actions, and next to those that have the same. */
function onePerResource(grants: readonly Grant[]): Grant[] {
  const merged = new Map<string, Grant>();
  for (const { actions, resources, conditions } of grants) {
    for (const resource of resources) {
      const key = canonicalJson([resource, conditions]);
      const all = new Set([...(merged.get(key)?.actions ?? []), ...actions]);
      merged.set(key, { actions: [...all].sort(), resources: [resource], conditions });
    }
  }
  return groupByKind([...merged.values()]).flat();
}

function groupByKind(grants: readonly Grant[]) {
  return [...groupBy(grants, kindOf).values()];
}

function documentOf(grants: readonly Grant[]) {
  const Statement = groupByKind(grants).map((group) => ({
    Effect: 'Allow',
    Action: group[0].actions,
    Resource: group.flatMap(({ resources }) => resources),
    Condition: group[0].conditions,
  }));
  return { Version: '2012-10-17', Statement };
}
