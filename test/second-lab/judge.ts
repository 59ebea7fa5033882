import { mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { evidenceSchema } from '../../shared/evidence/evidence.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { diagnose } from '../../shared/rules/diagnose.ts';
import { consultRunbook } from '../../shared/rules/runbook.ts';
import { configure, LISTINGS, type Listing, SERVICE } from './configuration.ts';
import { look } from './look.ts';
import { HOME, type Recording } from './recording.ts';
import { type Fault, isHealthy } from './scenario.ts';

export type Result = Awaited<ReturnType<typeof judge>>[number];

/** Reads the raw logs with the log probe, then runs the rules and the runbook, once for each listing. */
export function judge(scenario: Fault, recording: Recording) {
  const [since, now] = [new Date(recording.since), new Date(recording.now)];
  return Promise.all(
    LISTINGS.map(async (listing) => {
      const logs = await readLogs(recording, listing, since, now);
      const evidence = [...recording.evidence, ...recording.dependencies[listing], ...logs].map((item) =>
        evidenceSchema.parse(item),
      );
      const { config, service } = configure(listing, recording.urls, HOME, Object.keys(recording.logs));
      const diagnosis = diagnose({ config, service, evidence, alerts: recording.alerts, since, now });
      const { entry, withheld, notes } = consultRunbook(service, diagnosis, evidence);
      const proposed = entry?.action;
      const scores = score(scenario, listing, diagnosis, proposed);
      return {
        name: scenario.name,
        listing,
        ...scores,
        service: SERVICE,
        diagnosis,
        proposed,
        withheld,
        notes,
        evidence,
      };
    }),
  );
}

async function readLogs(recording: Recording, listing: Listing, since: Date, now: Date): Promise<unknown[]> {
  const folder = mkdtempSync(join(tmpdir(), 'pizarra-logs-'));
  try {
    for (const [name, { text, modifiedAt }] of Object.entries(recording.logs)) {
      writeFileSync(join(folder, name), text);
      utimesSync(join(folder, name), now, new Date(modifiedAt));
    }
    const configured = configure(listing, recording.urls, folder, Object.keys(recording.logs));
    return JSON.parse(JSON.stringify(await look('read_logs', configured, since, now)).replaceAll(folder, HOME));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function score(fault: Fault, listing: Listing, named: Pick<Diagnosis, 'cause' | 'subject'>, proposed?: string) {
  const { causes, subject = SERVICE, orShop, proposals = [], asTcp } = fault.expected;
  const allowance = listing === 'tcp' ? asTcp : undefined;
  const accepted: string[] = [...causes, ...(allowance?.causes ?? [])];
  const subjects: string[] = [...new Set([subject, ...(orShop || allowance?.unaddressed ? [SERVICE] : [])])];
  return {
    accepted,
    subjects,
    right: accepted.includes(named.cause) && subjects.includes(named.subject),
    wrongProposal: proposed !== undefined && !proposals.some((action) => action === proposed),
    wrongAllClear: named.cause === 'no-fault' && !isHealthy(fault),
  };
}

/** What is wrong with a result, in words; nothing for a good one. */
export function missesOf({ right, wrongProposal, wrongAllClear, accepted, subjects }: Result): string[] {
  return [
    !right && `wanted ${accepted.join(' or ')} of ${subjects.join(' or ')}`,
    wrongProposal && 'WRONG PROPOSAL',
    wrongAllClear && 'WRONG ALL-CLEAR',
  ].filter((miss) => typeof miss === 'string');
}
