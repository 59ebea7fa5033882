import { defineCdk, isObject } from '../../infra/config/kind-cdk.ts';

export const cdk = defineCdk()({
  dependency(given, stack) {
    if (given.type !== 'custom' || !isObject(given.function)) return undefined;
    return { ...given, function: stack.here(given.function).functionName };
  },
});
