import { defineCdk } from '../../infra/config/kind-cdk.ts';

export const cdk = defineCdk()({
  dependency: (given, stack) => (given.type === 'http' ? stack.endpoint(given) : undefined),
});
