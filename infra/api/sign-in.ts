import { Aws, CfnOutput, Duration, Fn, type RemovalPolicy, Stack, Token, Validations } from 'aws-cdk-lib';
import { HttpJwtAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import * as cognito from 'aws-cdk-lib/aws-cognito';
import { Construct } from 'constructs';
import type { GatewaySettings } from '../../shared/contract/gateway.ts';
import type { CompanySignIn, ConsoleOptions } from './options.ts';

const SCOPES = [cognito.OAuthScope.OPENID, cognito.OAuthScope.EMAIL];
// API Gateway cannot revoke a token, so this is how long someone who was removed can still decide.
const TOKEN_LIFE = Duration.minutes(15);

interface SignInProps extends ConsoleOptions {
  /** The console's origin. */
  readonly origin: string;
  readonly removalPolicy?: RemovalPolicy;
  readonly deletionProtection?: boolean;
}

/** The console's sign-in: an app client for the code flow, in Pizarra's own user pool or the team's. */
export class SignIn extends Construct {
  readonly userPool: cognito.IUserPool;
  readonly authorizer: HttpJwtAuthorizer;
  readonly settings: NonNullable<GatewaySettings['console']>;
  private readonly groups = new Set<string>();
  private ownPool?: cognito.UserPool;

  constructor(scope: Construct, id: string, props: SignInProps) {
    super(scope, id);
    checkOptions(props);
    const { approversGroup = 'approvers', viewersGroup } = props;
    const pool = props.company ?? this.createPool(props);
    this.addGroups([approversGroup, viewersGroup]);
    const client = this.createClient(pool, `${props.origin}/`);

    this.userPool = pool.userPool;
    const issuer =
      pool.issuer ?? `https://cognito-idp.${Stack.of(this).region}.amazonaws.com/${pool.userPool.userPoolId}`;
    this.authorizer = new HttpJwtAuthorizer('Authorizer', issuer, { jwtAudience: [client.userPoolClientId] });
    this.settings = {
      approversGroup,
      viewersGroup,
      signIn: {
        kind: 'oidc',
        authority: issuer,
        clientId: client.userPoolClientId,
        scope: SCOPES.map(({ scopeName }) => scopeName).join(' '),
        logoutUrl: `${pool.signInUrl.replace(/\/$/, '')}/logout`,
      },
    };
  }

  /** Creates those that Pizarra's own pool lacks. A company's pool is left as it is. */
  addGroups(names: readonly (string | undefined)[]): void {
    for (const groupName of names) {
      if (!groupName || this.groups.has(groupName)) continue;
      this.groups.add(groupName);
      this.ownPool?.addGroup(`Group-${groupName}`, { groupName });
    }
  }

  private createPool(props: SignInProps): CompanySignIn {
    const { requireMfa, removalPolicy, deletionProtection } = props;
    const userPool = new cognito.UserPool(this, 'Users', {
      selfSignUpEnabled: false,
      signInAliases: { email: true },
      signInCaseSensitive: false,
      // An approval names this address, so its owner must not be able to change it.
      standardAttributes: { email: { required: true, mutable: false } },
      accountRecovery: cognito.AccountRecovery.EMAIL_ONLY,
      mfa: requireMfa ? cognito.Mfa.REQUIRED : cognito.Mfa.OPTIONAL,
      mfaSecondFactor: { otp: true, sms: false },
      passwordPolicy: {
        minLength: 12,
        requireLowercase: true,
        requireUppercase: true,
        requireDigits: true,
        requireSymbols: true,
      },
      featurePlan: cognito.FeaturePlan.ESSENTIALS,
      removalPolicy,
      deletionProtection,
    });
    this.ownPool = userPool;
    // A prefix must be unique in the Region. Hex digits cannot spell a word that Cognito reserves, such as "aws".
    const stackSuffix = Fn.select(4, Fn.split('-', Fn.select(2, Fn.split('/', Aws.STACK_ID))));
    const domain = userPool.addDomain('Domain', {
      cognitoDomain: { domainPrefix: `pizarra-${this.node.addr.slice(-8)}-${stackSuffix}` },
      managedLoginVersion: cognito.ManagedLoginVersion.NEWER_MANAGED_LOGIN,
    });

    const validations = Validations.of(userPool);
    validations.acknowledge({
      id: 'AwsSolutions-COG8',
      reason: 'The Plus plan is billed for every user. A team that wants it can bring its own pool.',
    });
    if (!requireMfa) {
      validations.acknowledge({ id: 'AwsSolutions-COG2', reason: 'The team chooses, with console.requireMfa.' });
    }
    new CfnOutput(this, 'UserPoolId', { value: userPool.userPoolId, description: 'Add approvers to this pool' });
    return { userPool, signInUrl: domain.baseUrl() };
  }

  private createClient({ userPool, identityProviders, classicHostedUi }: CompanySignIn, home: string) {
    // Not `userPool.addClient`: in the pool's stack, the client's callback would make a cycle with this one.
    const client = new cognito.UserPoolClient(this, 'Client', {
      userPool,
      generateSecret: false,
      authFlows: { userSrp: true },
      oAuth: { flows: { authorizationCodeGrant: true }, scopes: SCOPES, callbackUrls: [home], logoutUrls: [home] },
      supportedIdentityProviders: identityProviders?.map(cognito.UserPoolClientIdentityProvider.custom),
      preventUserExistenceErrors: true,
      idTokenValidity: TOKEN_LIFE,
      accessTokenValidity: TOKEN_LIFE,
      refreshTokenValidity: Duration.hours(12),
    });
    if (!classicHostedUi) {
      // Managed login shows "Login pages unavailable" to a client with no style.
      new cognito.CfnManagedLoginBranding(this, 'Style', {
        userPoolId: userPool.userPoolId,
        clientId: client.userPoolClientId,
        useCognitoProvidedValues: true,
      });
    }
    return client;
  }
}

function checkOptions({ company, requireMfa, approversGroup, viewersGroup }: ConsoleOptions): void {
  if (company && requireMfa !== undefined) {
    throw new Error(
      'console.requireMfa cannot change the pool in console.company. Remove it, and set MFA on that pool.',
    );
  }
  if (company && !Token.isUnresolved(company.signInUrl) && !/^https:\/\/[\w.-]+\/?$/.test(company.signInUrl)) {
    throw new Error(
      `console.company.signInUrl is "${company.signInUrl}". Give the origin alone, such as https://auth.example.com.`,
    );
  }
  if (company?.issuer !== undefined) checkIssuer(company.issuer, company.userPool.userPoolId);
  for (const [prop, group] of Object.entries({ approversGroup, viewersGroup })) {
    if (group !== undefined && !/^\S+$/.test(group)) {
      throw new Error(`console.${prop} is "${group}". Give the name of one Cognito group, which has no spaces.`);
    }
  }
}

/** API Gateway compares it with a token's `iss` letter by letter, so a near miss would lock everyone out. */
function checkIssuer(issuer: string, poolId: string): void {
  const isKnown = !Token.isUnresolved(issuer) && !Token.isUnresolved(poolId);
  const isUrl = /^https:\/\/[\w.-]+\/[\w-]+$/.test(issuer);
  if (isKnown ? isUrl && issuer.endsWith(`/${poolId}`) : isUrl || Token.isUnresolved(issuer)) return;
  throw new Error(
    `console.company.issuer is "${issuer}". Give the iss of the pool's tokens, which ends in the pool's id, such as ` +
      'https://issuer-cognito-idp.eu-west-1.amazonaws.com/eu-west-1_Example.',
  );
}
