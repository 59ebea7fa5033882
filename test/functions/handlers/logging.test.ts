import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { ENVIRONMENT } from '../../../functions/catalogue.ts';
import { storeDeployedConfig } from '../../../functions/storage/deployed-config.ts';
import { builtPath } from '../../../local/built.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { startDatabase } from '../../support/database.ts';

// Exits as the handler returns, which is when Lambda would freeze it.
const CALL_ONCE = 'await (await import(process.argv[1])).handler(JSON.parse(process.argv[2])); process.exit();';

it('a built function has written its log line and its metric by the time that it returns', async () => {
  const { client, endpoint, tables, stop } = await startDatabase();
  onTestFinished(stop);
  const env = {
    ...process.env,
    AWS_ENDPOINT_URL: endpoint,
    POWERTOOLS_SERVICE_NAME: 'shop-responder',
    [ENVIRONMENT.controlTable]: tables.control,
    [ENVIRONMENT.configVersion]: await storeDeployedConfig({ client, table: tables.control }, {}),
  };
  const bundle = pathToFileURL(builtPath('functions', 'intake', 'index.mjs')).href;
  const words = ['--input-type=module', '-e', CALL_ONCE, bundle, JSON.stringify(alarmEvent('stray'))];
  const { stdout } = await promisify(execFile)(process.execPath, words, { env });

  expect(stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
    { level: 'INFO', message: 'An alarm matches no service.', alarm: 'stray' },
    {
      AlarmsUnmatched: 1,
      service: 'shop-responder',
      _aws: { CloudWatchMetrics: [{ Namespace: 'Pizarra', Dimensions: [['service']] }] },
    },
  ]);
});
