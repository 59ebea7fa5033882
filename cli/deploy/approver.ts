import { existsSync } from 'node:fs';
import { GetTemplateCommand } from '@aws-sdk/client-cloudformation';
import {
  AdminAddUserToGroupCommand,
  AdminCreateUserCommand,
  CognitoIdentityProviderClient,
} from '@aws-sdk/client-cognito-identity-provider';
import * as z from 'zod';
import { DEFAULT_STACK } from '../../config-file/deployment.ts';
import { stackInFile } from '../../config-file/place.ts';
import { signInOf } from '../../infra/upgrade/sign-in.ts';
import { parseTemplate, resourcesOf, type Template, textOf } from '../../infra/upgrade/template.ts';
import { commandLine } from '../../shared/commands.ts';
import { InputError, isNamed, messageOf, Refusal } from '../../shared/errors.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { PATIENCE } from '../connect/caller.ts';
import { findResponder } from '../connect/stack.ts';
import { DEFAULT_CONFIG, type Options } from '../options.ts';
import { print } from '../terminal.ts';

const emailSchema = z.email({ pattern: z.regexes.html5Email }).max(128).regex(/@.+\./);

/** Creates a user in a responder's own pool unless there is one, and puts them in its approvers' group or a service's. */
export async function addApprover(email: string, options: Options & { group?: string }): Promise<void> {
  if (!emailSchema.safeParse(email).success) {
    throw new InputError(
      `"${clip(oneLine(email), 130)}" is not an email address. Give the approver's, as in ana@example.com.`,
    );
  }
  const stack = options.stack ?? stackOfFile(options.config);
  const { UserPoolId, GroupName, consoleUrl, region } = await findPool(stack, options.group);
  const cognito = new CognitoIdentityProviderClient({ requestHandler: PATIENCE });
  // Without a verified address, an approval would name the user's UUID.
  const UserAttributes = [
    { Name: 'email', Value: email },
    { Name: 'email_verified', Value: 'true' },
  ];
  const failure = (action: string, error: unknown) =>
    isNamed(error, 'AccessDeniedException')
      ? new Refusal(403, `This needs cognito-idp:${action} on the user pool ${UserPoolId}. (${messageOf(error)})`)
      : new Refusal(503, `Cognito's ${action} failed, and this is safe to run again: ${messageOf(error)}`);

  const create = { UserPoolId, Username: email, UserAttributes, DesiredDeliveryMediums: ['EMAIL' as const] };
  const made = await cognito.send(new AdminCreateUserCommand(create)).catch((error: unknown) => {
    if (!isNamed(error, 'UsernameExistsException')) throw failure('AdminCreateUser', error);
  });
  const member = { UserPoolId, GroupName, Username: made?.User?.Username ?? email };
  await cognito.send(new AdminAddUserToGroupCommand(member)).catch((error: unknown) => {
    throw failure('AdminAddUserToGroup', error);
  });

  const created = made !== undefined;
  print(options, { email, stack, region, userPool: UserPoolId, group: GroupName, created, consoleUrl }, () =>
    [
      `✓ ${email} is in the group ${GroupName}, and may decide at ${consoleUrl}`,
      created ? 'Cognito has mailed a temporary password.' : 'The user was there already, so no mail was sent.',
    ].join('\n'),
  );
}

function stackOfFile(named: string | undefined): string {
  const path = named ?? DEFAULT_CONFIG;
  return named || existsSync(path) ? stackInFile(path, process.env) : DEFAULT_STACK;
}

/** The group is read from the stack, since a file may have changed since it was deployed. */
async function findPool(name: string, wanted?: string) {
  const { client, region, stack, id } = await findResponder(name);
  const output = (key: string) => stack.Outputs?.find(({ OutputKey }) => OutputKey?.startsWith(id + key))?.OutputValue;
  const consoleUrl = output('ApiConsoleUrl');
  if (!consoleUrl) {
    throw new Refusal(
      409,
      `${name} has no console, and so no users. Anyone whose AWS identity may call its API decides with ` +
        `"${commandLine('approve ID', { stack: name, region })}". For a console, deploy with "console: true".`,
    );
  }
  const { TemplateBody = '' } = await client
    .send(new GetTemplateCommand({ StackName: stack.StackName }))
    .catch((error) => {
      throw new Refusal(
        503,
        `cloudformation:GetTemplate on ${name}, which names its approvers' group, failed: ${messageOf(error)}`,
      );
    });
  const template = parseTemplate(TemplateBody);
  const general = (template && signInOf(template, id)?.approversGroup) ?? 'approvers';
  const GroupName = wanted ?? general;
  const UserPoolId = output('ApiSignInUserPoolId');
  if (!UserPoolId) {
    throw new Refusal(
      409,
      `People sign in to ${name} with your company's user pool, whose users Pizarra does not change. ` +
        `Have its administrator put the person in the group ${GroupName}.`,
    );
  }
  // Before the user is made, or a slip in the group's name would still mail them a password.
  const groups = template ? groupsIn(template, id) : [];
  if (GroupName !== general && !groups.includes(GroupName)) {
    throw new InputError(
      `${name} has no group "${clip(oneLine(GroupName), 130)}". It has ${groups.join(', ') || general}. ` +
        "For another, set a service's approval.group and deploy.",
    );
  }
  return { UserPoolId, GroupName, consoleUrl, region };
}

function groupsIn(template: Template, responder: string): string[] {
  return resourcesOf(template, 'AWS::Cognito::UserPoolGroup')
    .filter(({ id }) => id.startsWith(`${responder}Api`))
    .map(({ Properties }) => textOf(Properties.GroupName));
}
