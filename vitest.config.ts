import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { offlineEnvironment } from './scripts/offline-environment.ts';
import { breakGuard } from './test/faults/guards.ts';

/** Slowest first. A file belongs to the first project that matches it, so a new one is quick unless it is named here. */
const PROJECTS = {
  faults: ['test/faults/**/*.test.ts'],
  'end-to-end': ['test/end-to-end/**/*.test.ts'],
  // Whole incidents on models of AWS.
  estates: ['test/estates/**/*.test.ts', 'test/functions/steps/alarms/**/*.test.ts'],
  // These need an installed program, such as PostgreSQL, moto or Chromium, and may need dist/ too.
  servers: [
    'test/**/*.server.test.ts',
    'test/cli/demo*.test.ts',
    'test/console/!(routes).test.ts',
    'test/functions/aws/**/*.test.ts',
    'test/functions/notices/deliver.test.ts',
    'test/functions/resources/turns.test.ts',
    'test/functions/storage/*-on-moto.test.ts',
    'test/infra/linters.test.ts',
    'test/local/lab/**/*.test.ts',
    'test/shared/alarms/alertmanager.test.ts',
  ],
  // These synthesize a stack, from the bundles in dist/.
  stacks: ['test/infra/**/*.test.ts', 'test/kinds/**/cdk.test.ts'],
  // These need dist/: they run the engine, the command or a bundle.
  built: [
    'test/{docs,later-version,stored}.test.ts',
    'test/cli/*.test.ts',
    'test/cli/config/commands.test.ts',
    'test/functions/{agents,approvers,filing,follow-ups,handlers,intake,notices,slack,steps,track-record}/**/*.test.ts',
    'test/functions/api/!(console-files|gateway-caller).test.ts',
    'test/local/engine/!(log-file).test.ts',
    'test/shared/{redaction/incident,report/report}.test.ts',
    'test/kinds/postgres/parser.test.ts',
  ],
  quick: ['test/**/*.test.ts'],
};

/** A long file that starts last would run on alone. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const place = ({ project }: TestSpecification) => Object.keys(PROJECTS).indexOf(project.name);
    return (await super.sort(files)).sort((a, b) => place(a) - place(b));
  }
}

const projects = Object.entries(PROJECTS).map(([name, include], place) => ({
  plugins: process.env.BREAK_GUARD ? [breakGuard(process.env.BREAK_GUARD)] : [],
  test: {
    name,
    include,
    exclude: Object.values(PROJECTS).slice(0, place).flat(),
    env: offlineEnvironment,
    testTimeout: 90_000,
    hookTimeout: 120_000,
    // Loading the SDK and the CDK anew for each file would take a sixth of the run.
    isolate: false,
    setupFiles: 'test/support/fresh-modules.ts',
  },
}));

export default defineConfig({
  test: {
    projects,
    // Most tests wait on a server or a timer, so more workers than cores pays.
    // A project that had this setting too would ignore --maxWorkers.
    maxWorkers: 4,
    sequence: { sequencer: SlowFirst },
  },
});
