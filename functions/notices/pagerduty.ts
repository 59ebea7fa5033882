import type { Notice } from '../../shared/contract/notice.ts';
import { hashOf } from '../../shared/hash.ts';
import { clip, oneLine, printable } from '../../shared/text.ts';
import { footerOf, type Send } from './channel.ts';
import { credentialOf, postJson } from './post.ts';

const MAX_SUMMARY = 1024;
const MAX_DETAILS = 50_000;
const SEVERITIES: Partial<Record<Notice['kind'], string>> = { agent: 'warning', test: 'info' };

export const sendPagerDuty: Send<'pagerduty'> = async ({ url, routingKey, secret }, notice, signal) => {
  const routing_key = await credentialOf(routingKey, secret);
  // Even an alert of the lowest severity rings on a service whose urgency is high. A change event never does.
  if (notice.urgency === 'info') return postJson(changeUrlOf(url), { routing_key, ...contentOf(notice) }, signal);

  // Pizarra's own key, with nothing of the alarm in it, so that it can never resolve the team's page for that alarm.
  // Each incident has its own, since an alert that was acknowledged for one fix would not ring for the next.
  const post = (thread: string, event: object) =>
    postJson(url, { routing_key, dedup_key: `pizarra-${hashOf(thread).slice(0, 32)}`, ...event }, signal);
  // Resolving a key that is not open does nothing, so a false alarm pages nobody, and a repeat is harmless.
  const resolve = (thread: string) => post(thread, { event_action: 'resolve' });

  // A test has to be seen, so it is raised and then resolved.
  if (notice.urgency === 'page' || notice.kind === 'test') await post(notice.thread, trigger(notice));
  if (notice.urgency === 'settled') await resolve(notice.thread);
  // Last, so that an outage is never without an open alert. Every later notice of the chain repeats these.
  await Promise.all((notice.replaces ?? []).map(resolve));
};

/** `/v2/enqueue` becomes `/v2/change/enqueue`. Any other address is a relay's, which gets every event. */
const changeUrlOf = (url: string) => url.replace(/\/enqueue(?=\/?(\?|$))/, '/change/enqueue');

function contentOf(notice: Notice) {
  const details = [...notice.lines, ...footerOf(notice)].join('\n');
  return {
    ...(notice.link && { links: [{ href: notice.link, text: 'Open in Pizarra' }] }),
    payload: {
      summary: clip(oneLine(notice.title), MAX_SUMMARY),
      source: notice.incident?.service ?? 'pizarra',
      custom_details: { details: clip(printable(details), MAX_DETAILS), services: notice.services },
    },
  };
}

function trigger(notice: Notice) {
  const { links, payload } = contentOf(notice);
  return {
    event_action: 'trigger',
    client: 'Pizarra',
    client_url: notice.link,
    links,
    payload: {
      ...payload,
      severity: SEVERITIES[notice.kind] ?? 'critical',
      component: notice.incident?.diagnosis?.subject,
      class: notice.incident?.diagnosis?.cause,
    },
  };
}
