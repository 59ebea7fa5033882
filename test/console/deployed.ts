import { Hono } from 'hono';
import { createGateway } from '../../functions/api/gateway-app.ts';
import { builtPath } from '../../local/built.ts';
import { listen } from './listen.ts';

/** Stands where API Gateway and its authorizer would, in front of the deployed api function's own code. */
export function deploy(runtime, provider) {
  const settings = { console: { signIn: provider.signIn, approversGroup: 'approvers' }, secrets: {}, tools: {} };
  const handle = createGateway(runtime, settings, builtPath('console'));
  const front = new Hono().all('*', async (c) => {
    const claims = provider.idTokens.get(c.req.header('Authorization')?.replace('Bearer ', ''));
    if (c.req.path.startsWith('/api/') && !claims) return c.json({ message: 'Unauthorized' }, 401);
    const { statusCode, headers, body, isBase64Encoded } = await handle({
      routeKey: '$default',
      rawPath: c.req.path,
      rawQueryString: new URL(c.req.url).search.slice(1),
      headers: c.req.header(),
      body: await c.req.text(),
      requestContext: { http: { method: c.req.method }, authorizer: claims && { jwt: { claims } } },
    });
    return c.body(Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8'), statusCode, headers);
  });
  return listen(front);
}
