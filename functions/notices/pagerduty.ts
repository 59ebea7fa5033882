import type { Notice } from '../../shared/contract/notice.ts';
import { hashOf } from '../../shared/hash.ts';
import { clip, oneLine, printable } from '../../shared/text.ts';
import { footerOf, type Send } from './channel.ts';
import { credentialOf, postJson } from './post.ts';

const MAX_SUMMARY = 1024;
const MAX_DETAILS = 50_000;
const SEVERITIES: Partial<Record<Notice['kind'], string>> = { agent: 'warning', test: 'info' };

export const sendPagerDuty: Send<'pagerduty'> = async ({ url, routingKey, secret }, notice, signal) => {
  const event = {
    routing_key: await credentialOf(routingKey, secret),
    // Pizarra's own key, with nothing of the alarm in it, so that it can never resolve the team's page for that alarm.
    dedup_key: `pizarra-${hashOf(notice.thread).slice(0, 32)}`,
  };
  // A test has to be seen, so it is raised and then resolved.
  if (notice.urgency === 'page' || notice.kind === 'test')
    await postJson(url, { ...event, ...trigger(notice) }, signal);
  // Resolving a key that was never triggered does nothing, so a false alarm pages nobody.
  if (notice.urgency === 'settled') await postJson(url, { ...event, event_action: 'resolve' }, signal);
};

function trigger(notice: Notice) {
  const details = [...notice.lines, ...footerOf(notice)].join('\n');
  return {
    event_action: 'trigger',
    client: 'Pizarra',
    ...(notice.link && { client_url: notice.link, links: [{ href: notice.link, text: 'Open in Pizarra' }] }),
    payload: {
      summary: clip(oneLine(notice.title), MAX_SUMMARY),
      source: notice.incident?.service ?? 'pizarra',
      severity: SEVERITIES[notice.kind] ?? 'critical',
      component: notice.incident?.diagnosis?.subject,
      class: notice.incident?.diagnosis?.cause,
      custom_details: { details: clip(printable(details), MAX_DETAILS), services: notice.services },
    },
  };
}
