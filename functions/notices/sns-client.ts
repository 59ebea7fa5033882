import { PublishCommand, type PublishInput, SNSClient } from '@aws-sdk/client-sns';
import { readArn } from '../../shared/aws/names.ts';
import { perRegion, readingOptions } from '../aws/clients.ts';

// Delivery has retries of its own.
const clientIn = perRegion((region) => new SNSClient({ ...readingOptions(region), maxAttempts: 1 }));

export async function publish(topic: string, message: PublishInput, abortSignal: AbortSignal): Promise<void> {
  await clientIn(readArn(topic)?.region).send(new PublishCommand({ ...message, TopicArn: topic }), { abortSignal });
}
