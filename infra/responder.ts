import { Annotations, Aspects, Stack } from 'aws-cdk-lib';
import type { Alarm } from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { Connections, IConnectable } from 'aws-cdk-lib/aws-ec2';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { IStateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { groupsNamedIn } from '../functions/approvers/rule.ts';
import { ENVIRONMENT, FUNCTION_TIMEOUTS, TOOL_FUNCTIONS } from '../functions/catalogue.ts';
import { signingSecretNames } from '../functions/slack/bots.ts';
import { selectorsOf } from '../shared/alarms/selector.ts';
import { type Config, servicesOf } from '../shared/config/config.ts';
import { heedingMfa, NO_BUTTONS_WITH_MFA } from '../shared/config/slack-mfa.ts';
import { InputError } from '../shared/errors.ts';
import { ResponderApi } from './api/api.ts';
import { deployableConfig } from './config/deployable.ts';
import { resourcesWithAccounts, warnOfOtherAccounts } from './config/other-accounts.ts';
import { unmarkedPrivateHosts } from './config/private-addresses.ts';
import { StandIns } from './config/stand-ins.ts';
import { StoredConfig } from './config/stored.ts';
import { ConfigWriter } from './config/written.ts';
import { grantOwnResources } from './grants/own.ts';
import { grantWatchedResources } from './grants/watched.ts';
import { alarmEventPatterns } from './parts/alarm-patterns.ts';
import { type Functions, PrebuiltFunction } from './parts/function.ts';
import { Network } from './parts/network.ts';
import { Place } from './parts/place.ts';
import { admitSelfAlarms, createSelfAlarms } from './parts/self-alarms.ts';
import { Workflow } from './parts/state-machine.ts';
import { createTables } from './parts/tables.ts';
import { Triggers } from './parts/triggers.ts';
import type { IncidentResponderProps } from './props.ts';
import { type Keeping, keepingOf } from './protection/keeping.ts';
import { MfaGuard } from './protection/mfa-guard.ts';
import { mapValues } from './records.ts';
import type { WatchProps } from './watch-props.ts';

// Before the app's own aspects, such as tags, so that they see what is added here.
const FIRST = 0;

/**
 * An incident responder: an alarm starts a workflow that gathers evidence, names the cause, proposes a fix from the
 * service's runbook, waits for approval, applies the fix and verifies it. Tell it about each service with `watch`.
 */
export class IncidentResponder extends Construct implements IConnectable {
  /** The HTTP API and console, and the grants that let a role use them. */
  readonly api: ResponderApi;
  /** The append-only log of every incident. */
  readonly blackboard: ITable;
  /** Runs once for each incident, under the incident's id. */
  readonly stateMachine: IStateMachine;
  /** Takes alarms from EventBridge, SNS, SQS or an alarm's Lambda action. */
  readonly intake: IFunction;
  /** Holds the events that could not be delivered or handled. */
  readonly deadLetterQueue: IQueue;
  /** The alarms on Pizarra's own failures. They never open an incident. */
  readonly selfAlarms: readonly Alarm[];
  /** The security groups of the functions that run in the VPC. */
  readonly connections: Connections;
  /** The customer key, given or created. */
  readonly encryptionKey?: IKey;

  private readonly props: IncidentResponderProps;
  private readonly services = new Map<string, object>();
  private readonly writer: ConfigWriter;
  private readonly settings: object;
  private readonly functions: Functions;
  private readonly control: ITable;
  private readonly network: Network;
  private readonly place: Place;
  private readonly triggers: Triggers;
  private readonly keeping: Keeping;
  private configured = false;

  constructor(scope: Construct, id: string, props: IncidentResponderProps = {}) {
    super(scope, id);
    const stack = Stack.of(this);
    this.props = props;
    this.network = new Network(this, 'Network', props);
    this.place = new Place(this, 'Place');
    const keeping = keepingOf(this, props, this.place);
    this.keeping = keeping;
    this.writer = new ConfigWriter(this.place, this.network);
    const notify = props.notify?.map((channel) => this.writer.channel(channel));
    this.settings = { mode: props.mode, model: props.model, agents: props.agents, people: props.people, notify };

    const group = new Construct(this, 'Functions');
    this.functions = mapValues(
      FUNCTION_TIMEOUTS,
      (timeoutSeconds, name) => new PrebuiltFunction(group, name, { name, timeoutSeconds, ...keeping }),
    );
    const lambdas = mapValues(this.functions, (one) => one.function);
    const tables = createTables(this, this.functions, keeping);
    const workflow = new Workflow(this, 'Workflow', lambdas, keeping);
    grantOwnResources(this.functions, tables, workflow);

    const tools = mapValues(TOOL_FUNCTIONS, (name) => lambdas[name]);
    this.api = new ResponderApi(this, 'Api', { ...props, ...keeping, handler: lambdas.api, tools });
    const { guardMfa, requireMfa, company } = props.console || {};
    if (guardMfa && !requireMfa && !company && this.api.userPool) {
      new MfaGuard(this, 'MfaGuard', this.api.userPool, keeping);
    }
    this.triggers = new Triggers(this, 'Triggers', {
      intake: this.functions.intake,
      sweeper: this.functions.sweeper,
      stateMachineArn: workflow.arn,
      alarmTopics: props.alarmTopics ?? [],
      place: this.place,
      customerKey: keeping.customerKey,
    });
    this.selfAlarms = createSelfAlarms(this, workflow, this.triggers, { ...props, place: this.place });
    this.addEnvironment({
      [ENVIRONMENT.blackboardTable]: tables.blackboard.tableName,
      [ENVIRONMENT.approvalsTable]: tables.approvals.tableName,
      [ENVIRONMENT.controlTable]: tables.control.tableName,
      [ENVIRONMENT.stateMachineArn]: workflow.arn,
      [ENVIRONMENT.account]: stack.account,
      [ENVIRONMENT.consoleUrl]: this.api.consoleUrl,
      POWERTOOLS_SERVICE_NAME: workflow.name,
    });
    // The sweeper could otherwise meet a firing alarm before there is a machine to start.
    this.triggers.node.addDependency(workflow.stateMachine);

    this.blackboard = tables.blackboard;
    this.control = tables.control;
    this.stateMachine = workflow.stateMachine;
    this.intake = lambdas.intake;
    this.deadLetterQueue = this.triggers.deadLetters;
    this.encryptionKey = keeping.customerKey?.key;
    this.connections = this.network.connections;
    Aspects.of(this).add({ visit: () => this.configure() }, { priority: FIRST });
  }

  /** Watches one service. Its alarm rule, security-group rules and IAM rights are derived from `props`. */
  watch(name: string, props: WatchProps): void {
    if (this.configured) throw new InputError(`watch("${name}") came after the app was synthesized. Call it before.`);
    if (this.services.has(name)) throw new InputError(`${this.node.path} already watches "${name}". Use another name.`);
    this.services.set(name, this.writer.service(props));
  }

  /** Runs at synth, when every service is known: they refer to each other, and share policies and rules. */
  private configure(): void {
    if (this.configured) return;
    const given = { ...this.settings, services: Object.fromEntries(this.services) };
    const written = heedingMfa(given, this.props.console);
    const standIns = new StandIns();
    const { config, demands } = deployableConfig(this, written, standIns);
    this.configured = true;

    for (const host of unmarkedPrivateHosts(config)) {
      const warning = `${host} looks private, and would seem down from outside the VPC. Set inVpc beside it.`;
      Annotations.of(this).addWarningV2('pizarra:privateAddress', standIns.restore(warning));
    }
    warnOfOtherAccounts(this.place, resourcesWithAccounts(config, demands, this.props, this.writer.known), standIns);
    this.openToSlack(config, standIns, JSON.stringify(given) !== JSON.stringify(written));
    // A name that is not known until deployment is that of a group which the app makes itself.
    this.api.addGroups(groupsNamedIn(config).filter((group) => standIns.restore(group) === group));
    const inside = grantWatchedResources(this.functions, demands, standIns, this.writer.known, this.place);
    const residents = this.network.place(inside);
    for (const resident of residents) this.triggers.keepActive(resident.name, resident.function.function);
    const alarms = servicesOf(config).flatMap((service) => selectorsOf(service));
    this.triggers.takeAlarms(alarmEventPatterns(alarms.map(({ name }) => standIns.restore(name))));
    admitSelfAlarms(this, { ...this.props, place: this.place });
    const stored = new StoredConfig(this, 'Config', { written, control: this.control, keeping: this.keeping });
    this.addEnvironment({ [ENVIRONMENT.configVersion]: stored.version, [ENVIRONMENT.stack]: this.stackOption() });
  }

  private openToSlack(config: Config, standIns: StandIns, mfaTookButtons: boolean): void {
    if (mfaTookButtons) Annotations.of(this).addWarningV2('pizarra:slackMfa', NO_BUTTONS_WITH_MFA);
    const secrets = signingSecretNames(config).map((name) => standIns.restore(name));
    if (secrets.length === 0) return;
    const route = this.api._takeSlackPresses(secrets);
    // The guard fails an update of a stack that requires MFA, and Slack must not decide there in the meantime.
    const guard = this.node.tryFindChild('MfaGuard');
    if (guard) route.node.addDependency(guard);
  }

  /** What `--stack` takes for this responder. The stack's name is enough unless it holds another. */
  private stackOption(): string {
    const stack = Stack.of(this);
    const here = stack.node.findAll().filter((one) => one instanceof IncidentResponder && Stack.of(one) === stack);
    return here.length === 1 ? stack.stackName : `${stack.stackName}/${this.api.responderId}`;
  }

  private addEnvironment(variables: Readonly<Record<string, string | undefined>>): void {
    for (const one of Object.values(this.functions)) one.addEnvironment(variables);
  }
}
