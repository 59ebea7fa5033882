import { minutesAgo } from '../../functions/aws/harness.ts';
import { MOTO_ACCOUNT } from '../../support/moto.ts';

const nameIn = (urlOrArn) => urlOrArn.split(/[/:]/).pop();
const arnOf = (name) => `arn:aws:sqs:us-east-1:${MOTO_ACCOUNT}:${name}`;
/** Every queue by its name, and the function of every mapping. Names are fresh, so tests can share these. */
const queues = new Map();
const invoked = new Map();

/**
 * Queues, their mappings and their metrics. moto holds the queues and the mappings. The front answers what it lacks:
 * redrives and a mapping's maximum concurrency. It also adds to the counts, as moto takes long to hold many messages.
 */
export class Queues {
  #overlays = new Map();
  /** The redrives so far, newest first, as SQS lists them. */
  redrives = [];

  /** `metrics` is the `Metrics` of test/estates that answers `GetMetricData`. */
  constructor(aws, metrics) {
    Object.assign(this, { aws, metrics });
    aws.answer('sqs:GetQueueAttributes', async ({ QueueUrl }, forward) => {
      const { depth = 0, inFlight = 0 } = queues.get(nameIn(QueueUrl)) ?? {};
      const counts = { ApproximateNumberOfMessages: `${depth}`, ApproximateNumberOfMessagesNotVisible: `${inFlight}` };
      return { Attributes: { ...(await forward()).Attributes, ...counts } };
    });
    aws.answer('sqs:ListMessageMoveTasks', ({ SourceArn, MaxResults = 1 }) => ({
      Results: this.redrives.filter((task) => task.SourceArn === SourceArn).slice(0, MaxResults),
    }));
    aws.answer('sqs:StartMessageMoveTask', (input) => {
      const TaskHandle = `task-${this.redrives.length}`;
      this.redrives.unshift({ ...input, TaskHandle, Status: 'RUNNING', StartedTimestamp: Date.now() });
      this.onRedrive?.();
      return { TaskHandle };
    });
    const overlaid = (mapping) => ({ ...mapping, ...this.#overlays.get(mapping.UUID) });
    aws.answer('lambda:ListEventSourceMappings', async (_input, forward) => ({
      EventSourceMappings: (await forward()).EventSourceMappings.map(overlaid),
    }));
    aws.answer('lambda:GetEventSourceMapping', async (_input, forward) => overlaid(await forward()));
    aws.answer('lambda:UpdateEventSourceMapping', async ({ uuid, body: { ScalingConfig } }, forward) => {
      if (ScalingConfig) this.amend(uuid, { ScalingConfig });
      return overlaid(await forward());
    });
  }

  /** An empty queue. With `dead`, which is another of these, it has a redrive policy. */
  async create({ dead, name = this.aws.fresh('jobs'), ...Attributes } = {}) {
    const policy = dead && { RedrivePolicy: JSON.stringify({ deadLetterTargetArn: dead.arn, maxReceiveCount: 5 }) };
    const { QueueUrl } = await this.aws.sqs.createQueue({ QueueName: name, Attributes: { ...Attributes, ...policy } });
    const queue = { name, url: QueueUrl, arn: arnOf(name), depth: 0, inFlight: 0, dead };
    queues.set(name, queue);
    return queue;
  }

  /** Has a function read a queue. Gives the mapping's id. */
  async map(queue, FunctionName, { enabled = true, maximumConcurrency } = {}) {
    const { UUID, FunctionArn } = await this.aws.lambda.createEventSourceMapping({
      EventSourceArn: queue.arn,
      FunctionName,
    });
    invoked.set(UUID, FunctionArn);
    if (!enabled) await this.disable(UUID);
    if (maximumConcurrency) this.amend(UUID, { ScalingConfig: { MaximumConcurrency: maximumConcurrency } });
    return UUID;
  }

  async disable(UUID) {
    await this.aws.lambda.updateEventSourceMapping({ UUID, Enabled: false });
    this.amend(UUID, { StateTransitionReason: 'USER_INITIATED' });
  }

  async settingsOf(UUID) {
    const { State } = await this.aws.lambda.getEventSourceMapping({ UUID });
    return [State, this.#overlays.get(UUID)?.ScalingConfig];
  }

  amend(UUID, fields) {
    this.#overlays.set(UUID, { ...this.#overlays.get(UUID), ...fields });
  }

  /** Messages a minute, and the age of the oldest in seconds, from `from` on. */
  flow({ name }, { sent, received = sent, deleted = received, age = 1 }, from) {
    const levels = {
      NumberOfMessagesSent: sent,
      NumberOfMessagesReceived: received,
      NumberOfMessagesDeleted: deleted,
      ApproximateAgeOfOldestMessage: age,
    };
    this.metrics.set('AWS/SQS', { QueueName: name }, levels, from);
  }

  /** Dead letters that came at an even rate, between two numbers of minutes ago. `until: 0` are still coming. */
  bury(dead, count, { from, until }) {
    const [first, last] = [minutesAgo(from), minutesAgo(until)].map((at) => Math.floor(at / 60_000));
    const now = Math.floor(Date.now() / 60_000);
    // A level is given the minute of the day.
    const minuteAt = (ofDay) => ofDay + 1440 * Math.round((now - ofDay) / 1440);
    const share = (minute) => Math.min(Math.max((minute - first + 1) / (last - first + 1), 0), 1);
    const levels = {
      ApproximateNumberOfMessagesVisible: (ofDay) => Math.round(count * share(minuteAt(ofDay))),
      ApproximateAgeOfOldestMessage: (ofDay) => Math.max(minuteAt(ofDay) - first, 0) * 60,
    };
    this.metrics.set('AWS/SQS', { QueueName: dead.name }, levels);
    dead.depth = count;
  }

  /** Ends the newest redrive. One that completes leaves the letters waiting in their queue. */
  endRedrive(queue, Status = 'COMPLETED', more = {}) {
    const moved = Status === 'COMPLETED' ? queue.dead.depth : 0;
    queue.dead.depth -= moved;
    queue.depth += moved;
    Object.assign(this.redrives[0], { Status, TaskHandle: undefined, ApproximateNumberOfMessagesMoved: moved }, more);
  }
}

const onMapping = (action) => (input) => [
  {
    action,
    resource: `arn:aws:lambda:us-east-1:${MOTO_ACCOUNT}:event-source-mapping:${input.uuid}`,
    context: { 'lambda:FunctionArn': invoked.get(input.uuid) },
  },
];

/** For `useAws`: what IAM authorizes these calls against. */
export const QUEUE_RESOURCES = {
  'sqs:ListDeadLetterSourceQueues': ({ QueueUrl }) => [nameIn(QueueUrl)],
  'sqs:ListMessageMoveTasks': ({ SourceArn }) => [SourceArn],
  'sqs:StartMessageMoveTask': ({ SourceArn }) => [
    SourceArn,
    ...['sqs:ReceiveMessage', 'sqs:DeleteMessage'].map((action) => ({ action, resource: SourceArn })),
    ...[...queues.values()]
      .filter(({ dead }) => dead?.arn === SourceArn)
      .map(({ arn: resource }) => ({ action: 'sqs:SendMessage', resource })),
  ],
  'lambda:GetFunctionEventInvokeConfig': ({ name }) => [`function:${name}`],
  'lambda:GetEventSourceMapping': onMapping('lambda:GetEventSourceMapping'),
  'lambda:UpdateEventSourceMapping': onMapping('lambda:UpdateEventSourceMapping'),
};
