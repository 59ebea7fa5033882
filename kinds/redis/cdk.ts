import { Port } from 'aws-cdk-lib/aws-ec2';
import { defineCdk, isObject } from '../../infra/config/kind-cdk.ts';
import { readCache } from '../elasticache/cdk.ts';
import { REDIS_PORT, readRedisUrl } from './url.ts';

export const cdk = defineCdk()({
  dependency(given, stack) {
    if (given.type !== 'redis') return undefined;
    const { connectTo, elasticache, secret, ...rest } = given;
    const cache = isObject(elasticache) ? readCache(elasticache) : undefined;
    // With no way in, only its state is read, which takes no network.
    const endpoint = (connectTo || secret || rest.host) && !rest.url ? cache?.endpoint : undefined;
    const written = { ...endpoint, ...rest, elasticache: cache?.arn ?? elasticache, secret: stack.secret(secret) };
    if (connectTo) stack.network.reach(connectTo, Port.tcp(written.port ?? readRedisUrl(rest.url)?.port ?? REDIS_PORT));
    return written;
  },
});
