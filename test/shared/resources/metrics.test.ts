import { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { describe, expect, it } from 'vitest';
import { metricOf } from '../../../infra/config/objects.ts';
import { configSchema, findService } from '../../../shared/config/config.ts';
import { dependencyMetrics, serviceMetrics } from '../../../shared/resources/metrics.ts';

const about = (subject) => ({ namespace: 'Shop', name: `of-${subject}`, subject });
const owners = (metrics) => metrics.map(({ name, component }) => [name, component]);

function shop(metrics) {
  const dependencies = { cache: { type: 'tcp', host: 'cache', port: 6379 } };
  const services = { shop: { metrics, dependencies, calls: ['cart'] }, cart: { calls: ['stock'] }, stock: {} };
  return findService(configSchema.parse({ services }), 'shop');
}

describe("a listed metric's subject", () => {
  it('is the service, unless it names one that the service calls, directly or not', () => {
    expect(owners(serviceMetrics(shop([undefined, 'shop', 'cart', 'stock'].map(about))))).toEqual([
      ['of-undefined', 'shop'],
      ['of-shop', 'shop'],
      ['of-cart', 'cart'],
      ['of-stock', 'stock'],
    ]);
  });

  it("makes it a dependency's, which the service's callers do not read", () => {
    const service = shop([about('cache')]);
    expect(owners(dependencyMetrics(service))).toEqual([['of-cache', 'cache']]);
    expect(serviceMetrics(service)).toEqual([]);
  });

  it('can be given with a CDK object', () => {
    const metric = new Metric({ namespace: 'Shop', metricName: 'Busy' });
    expect(dependencyMetrics(shop([metricOf({ metric, signal: 'cpu', subject: 'cache' })]))).toMatchObject([
      { name: 'Busy', signal: 'cpu', component: 'cache' },
    ]);
  });
});
