import { type IQueue, Queue } from 'aws-cdk-lib/aws-sqs';
import { defineCdk, isObject } from '../../infra/config/kind-cdk.ts';

export const cdk = defineCdk<{ queue: IQueue; deadLetterQueue: IQueue }>()({
  nameKeys: ['queue', 'deadLetterQueue'],
  refIsNoName: ['AWS::SQS::Queue'],

  dependency(given, stack) {
    if (given.type !== 'sqs') return undefined;
    const { queue, deadLetterQueue = queue instanceof Queue ? queue.deadLetterQueue?.queue : undefined } = given;
    const nameOf = (one?: typeof queue) => (isObject(one) ? stack.here(one).queueName : one);
    return { ...given, queue: nameOf(queue), deadLetterQueue: nameOf(deadLetterQueue) };
  },
});
