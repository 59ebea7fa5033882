import { utimesSync, writeFileSync } from 'node:fs';
import { programNamed } from '../../../local/lab/find-program.ts';
import type { Lab } from '../../../local/lab/lab.ts';
import type { Scenario } from '../../../local/lab/scenarios/scenario.ts';

/** A worker touches a file with each job, and Debian's `check_file_age` watches that. */
function addWorker(lab: Lab, secondsAgo: number): void {
  const heartbeat = lab.workshop.path('worker.heartbeat');
  const beat = async (at = new Date()) => {
    writeFileSync(heartbeat, 'working');
    utimesSync(heartbeat, at, at);
    return 'the worker is working';
  };
  void beat(new Date(Date.now() - secondsAgo * 1000));
  const command = [programNamed('check_file_age'), '-w', '300', '-c', '900', '-f', 'worker.heartbeat'];
  lab.configuration.dependencies.jobs = { type: 'custom', command, cause: 'consumer-stopped' };
  lab.configuration.runbook.push({ cause: 'consumer-stopped', action: lab.addFix('restart-worker', () => beat()) });
}

const databaseDown = {
  cause: 'database-down',
  subject: 'db',
  confidence: 'confirmed',
  proposal: 'restart-db',
} as const;

export const scenarios: Scenario[] = [
  {
    name: 'custom-check-fails',
    story: "A worker has been silent for an hour. Only the team's own check, a monitoring plug-in, can see that.",
    expected: { cause: 'consumer-stopped', subject: 'jobs', confidence: 'confirmed', proposal: 'restart-worker' },
    programs: ['check_file_age'],
    stage: async (lab) => addWorker(lab, 3600),
  },
  {
    name: 'custom-check-warns',
    story: 'That check warns of a worker that is a little late. The database is shut down.',
    expected: databaseDown,
    trap: true,
    programs: ['check_file_age'],
    async stage(lab) {
      addWorker(lab, 400);
      await lab.database.stop();
    },
  },
  {
    name: 'custom-check-hangs',
    story: "The database is shut down, and the team's own check hangs.",
    expected: { ...databaseDown, gap: 'dependency:jobs' },
    async stage({ configuration, database }) {
      configuration.dependencies.jobs = { type: 'custom', command: ['sleep', '600'], timeout: '1s' };
      await database.stop();
    },
  },
];
