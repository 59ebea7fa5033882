import { regionName } from './region.ts';

const escaped = encodeURIComponent;

function urlOf(region: string, path: string, fragment?: string): string {
  const host = region.startsWith('cn-')
    ? 'console.amazonaws.cn'
    : region.startsWith('us-gov-')
      ? 'console.amazonaws-us-gov.com'
      : `${region}.console.aws.amazon.com`;
  return `https://${host}/${path}?region=${region}${fragment ? `#${fragment}` : ''}`;
}

/** Pages of the AWS console. */
export const links = {
  alarm: (region: string, name: string) => urlOf(region, 'cloudwatch/home', `alarmsV2:alarm/${escaped(name)}`),
  alarms: (region: string) => urlOf(region, 'cloudwatch/home', 'alarmsV2:'),
  metrics: (region: string, namespace: string) =>
    urlOf(region, 'cloudwatch/home', `metricsV2?graph=~()&namespace=~'${escaped(namespace).replaceAll('%', '*')}`),
  logs(region: string, group: string, start: number, end: number) {
    // This page escapes its route twice, and then writes "$" for "%".
    const route = `${escaped(escaped(group))}/log-events${escaped(`?start=${start}&end=${end}`)}`;
    return urlOf(region, 'cloudwatch/home', `logsV2:log-groups/log-group/${route.replaceAll('%', '$')}`);
  },
  trail: (region: string) => urlOf(region, 'cloudtrailv2/home', '/events?ReadOnly=false'),
};

/** A link to a page of the AWS console, which is `PATH` or `PATH#FRAGMENT`, in the user's Region unless one is given. */
export async function consoleLink(region: string | undefined, page: string): Promise<string> {
  const [path = '', fragment] = page.split('#');
  return urlOf(await regionName(region), path, fragment);
}
