import { ArnFormat, Stack } from 'aws-cdk-lib';
import { CfnCacheCluster, type CfnReplicationGroup, CfnServerlessCache } from 'aws-cdk-lib/aws-elasticache';
import { defineCdk } from '../../infra/config/kind-cdk.ts';
import type { Form } from './target.ts';

type CacheObject = CfnReplicationGroup | CfnCacheCluster | CfnServerlessCache;

export const cdk = defineCdk<{ elasticache: CacheObject }>()({ nameKeys: ['elasticache'] });

interface CacheProps {
  /** Unlike its id, this says which form it has, so only the right to read that form is granted. */
  readonly arn: string;
  readonly endpoint: { readonly host: string; readonly port?: number; readonly tls: boolean };
}

export function readCache(cache: CacheObject): CacheProps {
  const arnAs = (resource: Form) =>
    Stack.of(cache).formatArn({
      service: 'elasticache',
      resource,
      resourceName: cache.ref,
      arnFormat: ArnFormat.COLON_RESOURCE_NAME,
    });
  if (cache instanceof CfnServerlessCache) {
    return { arn: arnAs('serverlesscache'), endpoint: { host: cache.attrEndpointAddress, tls: true } };
  }
  const settings = { port: cache.port, tls: cache.transitEncryptionEnabled === true };
  if (cache instanceof CfnCacheCluster) {
    return { arn: arnAs('cluster'), endpoint: { host: cache.attrRedisEndpointAddress, ...settings } };
  }
  // A group has only one of the two addresses, and asking for the other fails the deployment.
  const host = isSharded(cache) ? cache.attrConfigurationEndPointAddress : cache.attrPrimaryEndPointAddress;
  return { arn: arnAs('replicationgroup'), endpoint: { host, ...settings } };
}

function isSharded({ clusterMode, numNodeGroups = 1, cacheParameterGroupName = '' }: CfnReplicationGroup): boolean {
  if (clusterMode) return clusterMode.toLowerCase() === 'enabled';
  return numNodeGroups > 1 || cacheParameterGroupName.endsWith('.cluster.on');
}
