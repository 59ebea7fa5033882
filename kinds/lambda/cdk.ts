import { Annotations, CfnDeletionPolicy, CfnResource } from 'aws-cdk-lib';
import { Alias, type IFunction } from 'aws-cdk-lib/aws-lambda';
import { defineCdk, isObject } from '../../infra/config/kind-cdk.ts';

export const cdk = defineCdk<{ function: IFunction }>()({
  nameKeys: ['function'],
  refIsNoName: ['AWS::Lambda::Alias', 'AWS::Lambda::Version'],

  runsOn(given) {
    if (!('functionName' in given)) return undefined;
    if (!('aliasName' in given)) return { lambda: { function: given.functionName } };
    return { lambda: { function: given.version.lambda.functionName, alias: given.aliasName } };
  },

  action(given, { runsOn }, stack) {
    if (given.type === 'lambda-rollback' && runsOn instanceof Alias) warnOfLostVersions(runsOn);
    if (given.type !== 'lambda-invoke' || !isObject(given.function)) return undefined;
    return { ...given, function: stack.here(given.function).functionName };
  },
});

/** Otherwise the first that anyone hears of it is in the incident. */
function warnOfLostVersions(alias: Alias): void {
  const version = alias.version.node.defaultChild;
  if (!CfnResource.isCfnResource(version)) return;
  if ((version.cfnOptions.deletionPolicy ?? CfnDeletionPolicy.DELETE) !== CfnDeletionPolicy.DELETE) return;
  Annotations.of(alias).addWarningV2(
    'pizarra:lostVersions',
    'Each deployment deletes the version that lambda-rollback would go back to. ' +
      'Give the function currentVersionOptions: { removalPolicy: RemovalPolicy.RETAIN }.',
  );
}
