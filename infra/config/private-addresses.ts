import { type Config, servicesOf } from '../../shared/config/config.ts';
import { describeDependencies } from '../../shared/resources/describe.ts';

const PRIVATE_IP = /^(?:10|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.[\d.]+$/;
const PRIVATE_NAME = /\.(?:internal|local|cache\.amazonaws\.com)$|^internal-.*\.elb\.amazonaws\.com$/i;

/** The hosts that look private and lack `inVpc`. From outside the VPC, a healthy one would seem to be down. */
export function unmarkedPrivateHosts(config: Config): string[] {
  const hosts = servicesOf(config).flatMap((service) => [
    ...service.endpoints.flatMap(({ url, inVpc }) => (inVpc === undefined ? new URL(url).hostname : [])),
    ...service.metrics.flatMap((metric) =>
      'prometheus' in metric && metric.inVpc === undefined ? new URL(metric.prometheus).hostname : [],
    ),
    ...describeDependencies(service).flatMap(({ unmarkedHost }) => unmarkedHost ?? []),
  ]);
  return [...new Set(hosts)].filter((host) => PRIVATE_IP.test(host) || PRIVATE_NAME.test(host));
}
