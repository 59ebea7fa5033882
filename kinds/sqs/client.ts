import { GetQueueAttributesCommand, GetQueueUrlCommand, SQSClient } from '@aws-sdk/client-sqs';
import { perRegion, readingOptions } from '../../functions/aws/clients.ts';
import { reasonOf } from '../../functions/aws/errors.ts';
import type { Named } from '../../shared/aws/names.ts';

// Left to itself, the SDK would send signed requests to whatever host a queue's URL names.
const clientIn = perRegion((region) => new SQSClient({ ...readingOptions(region), useQueueUrlAsEndpoint: false }));

export async function describeQueue(queue: Named, abortSignal: AbortSignal) {
  const client = clientIn(queue.region);
  const find = new GetQueueUrlCommand({ QueueName: queue.name, QueueOwnerAWSAccountId: queue.account });
  const { QueueUrl = '' } = await client.send(find, { abortSignal }).catch((error: unknown) => {
    throw new Error(`The queue ${queue.name} could not be read: ${reasonOf(error)}`, { cause: error });
  });
  const read = new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] });
  const { Attributes = {} } = await client.send(read, { abortSignal });
  const redrive: { deadLetterTargetArn?: string } = JSON.parse(Attributes.RedrivePolicy || '{}');
  return {
    url: QueueUrl,
    arn: Attributes.QueueArn ?? '',
    depth: Number(Attributes.ApproximateNumberOfMessages ?? 0),
    inFlight: Number(Attributes.ApproximateNumberOfMessagesNotVisible ?? 0),
    deadLetterArn: redrive.deadLetterTargetArn,
  };
}
