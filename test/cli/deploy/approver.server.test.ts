import { CognitoIdentityProvider } from '@aws-sdk/client-cognito-identity-provider';
import { expect, it } from 'vitest';
import { COMPANY, stackOf } from '../../infra/upgrade/files.ts';
import { awsError } from '../../support/aws-front.ts';
import { describeOnMoto } from '../../support/moto.ts';
import { SHOP, useAccount } from './account.ts';

const CONSOLE = 'https://a1b2c3.execute-api.us-east-1.amazonaws.com';

describeOnMoto('pizarra add-approver', (moto) => {
  const aws = useAccount(moto);
  const cognito = () => new CognitoIdentityProvider({ endpoint: moto.url });

  /** The file's real template, with its outputs filled in and its pool on moto. */
  async function deployed(name, file) {
    const { written: template } = stackOf(file);
    const { Id: UserPoolId } = (await cognito().createUserPool({ PoolName: name, UsernameAttributes: ['email'] }))
      .UserPool;
    await cognito().createGroup({ UserPoolId, GroupName: file.console?.approversGroup ?? 'approvers' });
    const outputs = Object.keys(template.Outputs).map((key) => [
      key,
      key.includes('UserPoolId') ? UserPoolId : CONSOLE,
    ]);
    aws.hasStack(name, { template, outputs: Object.fromEntries(outputs) });
    return UserPoolId;
  }

  it("puts a person, with a verified address, in the deployed approvers' group, and is safe to repeat", async () => {
    const UserPoolId = await deployed('OnCall', { console: { approversGroup: 'on"call' } });
    const add = () => aws.run('add-approver ana+sre@example.com --json', `stack: OnCall\n${SHOP}`);
    expect((await add()).json()).toMatchObject({ created: true, group: 'on"call', consoleUrl: CONSOLE });
    expect((await add()).json()).toMatchObject({ created: false });

    const { Users } = await cognito().listUsersInGroup({ UserPoolId, GroupName: 'on"call' });
    expect(
      Users.map(({ Attributes }) => Object.fromEntries(Attributes.map(({ Name, Value }) => [Name, Value]))),
    ).toMatchObject([{ email: 'ana+sre@example.com', email_verified: 'true' }]);
    // Cognito would otherwise try to send the password by SMS.
    expect(aws.inputsOf('cognito-idp:AdminCreateUser')[0].DesiredDeliveryMediums).toEqual(['EMAIL']);
  });

  it("puts a person in a service's own group alone, and makes no user for a group that the stack lacks", async () => {
    const checkout = { endpoints: [{ url: 'https://shop.example.com' }], approval: { count: 2, group: 'payments' } };
    const UserPoolId = await deployed('Pizarra', { services: { checkout } });
    await cognito().createGroup({ UserPoolId, GroupName: 'payments' });
    const slip = await aws.run('add-approver ana@example.com --group paymnets');
    expect([slip.code, slip.stderr, aws.writes()]).toEqual([2, expect.stringContaining('approvers, payments'), []]);

    expect((await aws.run('add-approver ana@example.com --group payments --json')).json().group).toBe('payments');
    const membersOf = async (GroupName) => (await cognito().listUsersInGroup({ UserPoolId, GroupName })).Users.length;
    expect([await membersOf('payments'), await membersOf('approvers')]).toEqual([1, 0]);
  });

  it("needs none of the file's variables but that of the stack's name", async () => {
    await deployed('Pizarra', {});
    const add = (key) => aws.run('add-approver ana@example.com', `${key}: "Pizarra\${NOT_SET}"\n${SHOP}`);
    expect((await add('permissionsBoundary')).code).toBe(0);
    expect(await add('stack')).toMatchObject({ code: 2, stderr: expect.stringContaining('NOT_SET') });
  });

  it('names a right that is missing', async () => {
    await deployed('Pizarra', {});
    aws.answer('cognito-idp:AdminAddUserToGroup', awsError(400, 'AccessDeniedException'));
    const { code, stderr } = await aws.run('add-approver ana@example.com');
    expect([code, stderr]).toEqual([1, expect.stringContaining('needs cognito-idp:AdminAddUserToGroup')]);
  });

  it.each([
    [false, 'ana@example.com', 1, /has no console.*pizarra approve ID --stack Shop --region us-east-1/],
    [{ company: COMPANY, approversGroup: 'sre' }, 'ana@example.com', 1, /company's user pool.*in the group sre/],
    [true, 'EMAIL', 2, /"EMAIL" is not an email address/],
  ])('adds nobody where console is %j and the address %s', async (signIn, email, code, words) => {
    await deployed('Shop', { console: signIn });
    const result = await aws.run(`add-approver ${email} --stack Shop`);
    expect([result.code, result.stderr, aws.writes()]).toEqual([code, expect.stringMatching(words), []]);
  });
});
