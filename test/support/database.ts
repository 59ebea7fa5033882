import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { LOCAL_TABLES, openDatabase } from '../../local/engine/database.ts';
import { directClient } from '../../local/engine/direct-client.ts';
import { clientOptionsFor, gatewayTo } from '../../local/engine/gateway.ts';

/** The DynamoDB engine on disk, with the three tables and no workflow. A Lambda handler reaches it at `endpoint`. */
export async function startDatabase() {
  const folder = mkdtempSync(join(tmpdir(), 'pizarra-test-'));
  const database = await openDatabase(folder, () => {});
  const answer = gatewayTo({ DynamoDB_20120810: database.operate });
  const server = createServer(async (request, response) => {
    const [service, operation] = request.headers['x-amz-target'].split('.');
    const { status, body } = await answer({ service, operation, input: await json(request) });
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    client: new DynamoDBClient(clientOptionsFor(answer)),
    direct: directClient(answer),
    endpoint: `http://127.0.0.1:${server.address().port}`,
    tables: LOCAL_TABLES,
    async stop() {
      server.close().closeAllConnections();
      await database.close();
      rmSync(folder, { recursive: true });
    },
  };
}
