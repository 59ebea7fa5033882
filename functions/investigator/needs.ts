import type { ArnParts, Needs } from '../../shared/aws/needs.ts';
import type { Config } from '../../shared/config/config.ts';
import type { ModelConfigOf } from '../../shared/config/model.ts';

const PROFILE_PREFIX = /^(?:global|us|us-gov|eu|apac|jp|au|ca)\./;
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1\])$/;

/** What it takes to reach the model. The role gets nothing else but the blackboard and its budget. */
export function modelNeeds({ model }: Config): Needs {
  if (!model) return {};
  if (model.provider === 'bedrock') {
    return { internet: true, rights: [{ actions: ['bedrock:InvokeModel'], resources: bedrockResources(model) }] };
  }
  if (LOOPBACK.test(new URL(model.url).hostname)) {
    return { localOnly: 'the bedrock provider, or an Ollama url that Lambda can reach' };
  }
  return model.inVpc ? { vpc: true } : { internet: true };
}

function bedrockResources({ name, region }: ModelConfigOf<'bedrock'>): (string | ArnParts)[] {
  const project = { service: 'bedrock', region, resource: 'project/default' };
  // A profile sends each call to the model in any of several Regions, and IAM checks that too.
  const anywhere = (id: string) => ({
    service: 'bedrock',
    region: '*',
    account: '',
    resource: `foundation-model/${id}`,
  });
  if (name.startsWith('arn:')) {
    // An application profile's ARN does not say which model is behind it.
    if (name.includes(':application-inference-profile/')) return [name, anywhere('*'), project];
    const profile = name.split(':inference-profile/')[1];
    return profile ? [name, anywhere(profile.replace(PROFILE_PREFIX, '')), project] : [name, project];
  }
  if (!PROFILE_PREFIX.test(name)) {
    return [{ service: 'bedrock', region, account: '', resource: `foundation-model/${name}` }, project];
  }
  const profile = { service: 'bedrock', region, resource: `inference-profile/${name}` };
  return [profile, anywhere(name.replace(PROFILE_PREFIX, '')), project];
}
