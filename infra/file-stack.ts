import { DefaultStackSynthesizer, PermissionsBoundary, Stack, type StackProps, Tags } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { loadConfig } from '../config-file/load.ts';
import { type FileInput, fileSchema, type ParsedFile } from '../config-file/schema.ts';
import { configProblems } from '../shared/config/problems.ts';
import { InputError } from '../shared/errors.ts';
import { responderPropsOf } from './file-props.ts';
import { IncidentResponder } from './responder.ts';
import { STACK_DESCRIPTION } from './upgrade/template.ts';

/** A responder for a configuration file, which names resources that already exist. `pizarra deploy` deploys this stack. */
export class FileStack extends Stack {
  readonly responder: IncidentResponder;

  /**
   * @param id Some logical ids follow from it. To take over a deployed stack, give that stack's name.
   * @param file The path of a YAML or JSON file, or what such a file holds.
   * @param props These win over what the file says of the stack.
   */
  constructor(scope: Construct, id: string, file: string | FileInput, props: StackProps = {}) {
    const input = typeof file === 'string' ? loadConfig(file, process.env).input : file;
    // The responder checks these itself, once it can tell CDK objects and tokens in them apart.
    const { services = {}, mode, notify, model, agents, people, ...rest } = input;
    const settings = parsed(rest);
    super(scope, id, stackPropsOf(settings, props));

    // On each resource too, so that a template which is deployed by other means has them.
    for (const [key, value] of Object.entries({ ...settings.tags, ...props.tags })) Tags.of(this).add(key, value);
    this.responder = new IncidentResponder(this, 'Responder', responderPropsOf(this, settings, input));
    for (const [name, service] of Object.entries(services)) this.responder.watch(name, service);
  }
}

function parsed(settings: FileInput): ParsedFile {
  const problems = configProblems(settings, fileSchema).map(({ message }) => message);
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  if (settings.redact?.length) {
    throw new InputError('redact would put its secrets in the template. Leave it out of the file that is deployed.');
  }
  return fileSchema.parse(settings);
}

function stackPropsOf(file: ParsedFile, props: StackProps): StackProps {
  const { account, region, permissionsBoundary: boundary, bootstrapQualifier: qualifier } = file;
  return {
    ...props,
    description: props.description ?? STACK_DESCRIPTION,
    // Or the template would tell AWS which constructs it uses, in a CDKMetadata resource.
    analyticsReporting: props.analyticsReporting ?? false,
    stackName: props.stackName ?? file.stack,
    env: { account: props.env?.account ?? account, region: props.env?.region ?? region },
    tags: { ...file.tags, ...props.tags },
    terminationProtection: props.terminationProtection ?? file.terminationProtection ?? file.deletionProtection,
    permissionsBoundary: props.permissionsBoundary ?? (boundary ? boundaryOf(boundary) : undefined),
    synthesizer: props.synthesizer ?? (qualifier ? new DefaultStackSynthesizer({ qualifier }) : undefined),
  };
}

function boundaryOf(policy: string): PermissionsBoundary {
  return policy.startsWith('arn:') ? PermissionsBoundary.fromArn(policy) : PermissionsBoundary.fromName(policy);
}
