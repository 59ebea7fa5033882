import type { GatewaySettings } from '../../shared/contract/gateway.ts';
import { messageOf, Refusal } from '../../shared/errors.ts';
import type { Runtime } from '../runtime.ts';
import { createApi } from './app.ts';
import { consoleFiles } from './console-files.ts';
import { callerOf } from './gateway-caller.ts';
import { gatewayEventSchema, requestOf, resultOf } from './gateway-event.ts';

/** The API and the console, as a function of API Gateway's events. */
export function createGateway(runtime: Runtime, settings: GatewaySettings, consoleFolder: string) {
  const app = createApi({
    runtime,
    async invokeTool(tool, event) {
      const { invokeFunction } = await import('./gateway-tools.ts');
      return invokeFunction(settings.tools[tool], event);
    },
  });
  if (settings.console) app.route('/', consoleFiles({ folder: consoleFolder, signIn: settings.console.signIn }));

  function refusalOf(error: unknown): Response {
    if (error instanceof Refusal) return Response.json({ error: error.message }, { status: error.status });
    // The caller is not known yet, so the cause goes to the log alone. Webhook senders retry a 503.
    runtime.log.error('Could not check who is calling.', { error: messageOf(error) });
    return Response.json(
      { error: "Pizarra could not check who is calling; the api function's log says why." },
      { status: 503 },
    );
  }

  return async (given: unknown) => {
    const event = gatewayEventSchema.parse(given);
    const response = await callerOf(event, settings, runtime.config)
      .then((caller) => app.fetch(requestOf(event), { caller }))
      .catch(refusalOf);
    return resultOf(response, event);
  };
}
