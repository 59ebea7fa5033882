import type { Event } from '@aws-sdk/client-cloudtrail';
import * as z from 'zod';
import type { Service } from '../../shared/config/service.ts';
import { describeDependencies, describeParts, regionOfService } from '../../shared/resources/describe.ts';
import type { Parameter, TrailMatch } from '../../shared/resources/description.ts';
import { clip } from '../../shared/text.ts';
import { reasonOf } from '../aws/errors.ts';
import { links } from '../aws/links.ts';
import { regionName } from '../aws/region.ts';
import { type Change, listChanges } from './change-list.ts';
import { Omissions } from './omissions.ts';
import type { Probe, ProbeContext } from './probe.ts';

/** Every write in the Region is paged through, at two pages a second, so the look back is short. */
const LOOK_BACK_MS = 3_600_000;
const MAX_PAGES = 10;
/** AWS makes these by itself, such as whenever a task starts or stops. */
const ROUTINE = /^((Register|Deregister)Targets|(Tag|Untag)Resource|AddTags|RemoveTags|Create\w*Snapshot)/;

const recordSchema = z.object({
  errorCode: z.string().nullish(),
  requestParameters: z.record(z.string(), z.unknown()).nullish(),
});

type TrailResource = TrailMatch & { readonly subject: string };

function trailResourcesOf(service: Service): TrailResource[] {
  const region = regionOfService(service);
  const own = describeParts(service).map((part) => ({ ...part, subject: service.name }));
  return [...own, ...describeDependencies(service)].flatMap(({ role, subject, trail = [] }) =>
    trail.map((match) => ({ ...(role === 'front' && { region }), ...match, subject })),
  );
}

/** Successful writes to the watched resources, by anyone. */
export function cloudTrailProbes(service: Service): Probe[] {
  const resources = trailResourcesOf(service);
  if (resources.length === 0) return [];
  return [
    {
      key: 'changes:cloudtrail',
      subject: service.name,
      needs: { rights: [{ actions: ['cloudtrail:LookupEvents'], resources: ['*'] }] },
      async look(context) {
        if (context.purpose === 'verify') return [];
        const regions = await Promise.all(resources.map(({ region }) => regionName(region)));
        const omissions = new Omissions();
        const byRegion = [...new Set(regions)].map(async (region) => {
          const here = resources.filter((_resource, index) => regions[index] === region);
          return (await readWrites(region, context, omissions)).flatMap((event) => changeIn(event, here, service));
        });
        const listed = listChanges((await Promise.all(byRegion)).flat(), context, omissions, LOOK_BACK_MS);
        return {
          ...listed,
          summary: `${listed.summary} (CloudTrail runs about five minutes behind)`,
          query: 'cloudtrail lookup-events --lookup-attributes AttributeKey=ReadOnly,AttributeValue=false',
          link: links.trail(regions[0] ?? ''),
        };
      },
    },
  ];
}

async function readWrites(region: string, { since, now, signal }: ProbeContext, omissions: Omissions) {
  const { lookUpWrites } = await import('../aws/cloudtrail.ts');
  const window = { start: new Date(since.getTime() - LOOK_BACK_MS), end: now, region };
  const events: Event[] = [];
  let pages = 0;
  try {
    for await (const page of lookUpWrites(window, signal)) {
      events.push(...page.events);
      if (page.last) return events;
      if (++pages === MAX_PAGES) break;
    }
  } catch (error) {
    if (pages === 0) throw new Error(`CloudTrail could not be read: ${reasonOf(error)}`, { cause: error });
    omissions.failed('Older calls', error);
  }
  omissions.note(`calls were read back to ${(events.at(-1)?.EventTime ?? now).toISOString()} only`);
  return events;
}

function recordOf({ CloudTrailEvent = '' }: Event) {
  try {
    return recordSchema.parse(JSON.parse(CloudTrailEvent));
  } catch {
    return undefined;
  }
}

/** Only the call's name and a few harmless parameters are kept: the rest can hold an environment or a password. */
function changeIn(event: Event, resources: readonly TrailResource[], service: Service): Change[] {
  const { EventTime, EventName = '', EventSource = '', Username } = event;
  const record = recordOf(event);
  if (!EventTime || !record || record.errorCode || ROUTINE.test(EventName)) return [];
  const parameter: Parameter = (name) => {
    const value = record.requestParameters?.[name];
    return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  };
  const resource = resources.find(({ source, isIn }) => EventSource.startsWith(`${source}.`) && isIn(parameter));
  if (!resource) return [];

  // Some services append their API version, as in UpdateFunctionCode20150331v2.
  const call = EventName.replace(/20\d{6}(v\d)?$/, '');
  const { deployment, version = '', detail } = resource.read?.(call, parameter) ?? {};
  const details = [version && `version ${version}`, detail];
  const of = resource.subject === service.name ? '' : ` (${resource.subject})`;
  return [
    {
      at: EventTime.toISOString(),
      type: deployment ? 'deployment' : 'configuration',
      description: clip([`${call} on ${resource.name}${of}`, ...details].filter(Boolean).join(', '), 300),
      version: clip(version, 100) || undefined,
      by: Username && clip(Username, 100),
    },
  ];
}
