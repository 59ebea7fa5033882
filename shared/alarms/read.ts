import { decodeJson } from '../decode.ts';
import { Refusal } from '../errors.ts';
import type { AlarmReading } from './alert.ts';
import { readCloudWatch } from './cloudwatch.ts';
import { type Findings, isObject, type JsonObject, remark, textIn, together } from './fields.ts';
import { readWebhook } from './webhooks.ts';

export const MAX_ALARM_BYTES = 1024 * 1024;

// The deepest real nesting, a dead letter that holds an SQS batch of SNS envelopes, has eleven levels.
const MAX_DEPTH = 16;
const MAX_REMARKS = 3;
const NO_ALARM = 'It is not an alarm of CloudWatch, Alertmanager or Grafana.';

/** Where envelopes keep their contents. */
const CONTENT_KEYS = [
  'Records', // a Lambda event from SNS or SQS
  'Sns', // one SNS record
  'Message', // an SNS notification
  'body', // one SQS record
  'Messages', // what `aws sqs receive-message` prints
  'Body', // one of those messages
  'requestPayload', // a failed Lambda call, as a dead-letter queue holds it
];

interface Place {
  readonly now: Date;
  readonly depth: number;
  readonly topicArn?: string;
}

/** The JSON in a request's body or a file. */
export function parseAlarmBody(bytes: Uint8Array): unknown {
  if (bytes.length > MAX_ALARM_BYTES) throw new Refusal(413, 'The alarm is too large: the most is 1 MiB.');
  return decodeJson(bytes, 'The alarm');
}

/** The alerts in a payload of any known form. `now` stands in where an alert has no time of its own. Never throws. */
export function readAlarms(payload: unknown, now = new Date()): AlarmReading {
  const { alerts, remarks } = read(payload, { now, depth: 0 });
  const more = remarks.length > MAX_REMARKS ? [`And ${remarks.length - MAX_REMARKS} more such remarks.`] : [];
  const reason = [...remarks.slice(0, MAX_REMARKS), ...more].join(' ');
  const uncut = new Map(alerts.flatMap(({ key, uncutLabels }) => (uncutLabels ? [[key, uncutLabels] as const] : [])));
  return {
    source: alerts[0]?.source ?? null,
    alerts: alerts.map(({ uncutLabels, ...alert }) => alert),
    ...(uncut.size > 0 && { uncutLabels: uncut }),
    ...(reason && { reason }),
  };
}

function read(value: unknown, place: Place): Findings {
  if (place.depth > MAX_DEPTH) return remark('It is nested too deeply to be an alarm.');
  const inside = { ...place, depth: place.depth + 1 };
  if (typeof value === 'string') return readMessage(value, inside);
  if (Array.isArray(value)) return readBatch(value, inside);
  if (!isObject(value)) return remark(NO_ALARM);
  return readCloudWatch(value, place.now, place.topicArn) ?? readWebhook(value, place.now) ?? open(value, inside);
}

function readMessage(message: string, place: Place): Findings {
  let content: unknown;
  try {
    content = JSON.parse(message);
  } catch {
    return remark(`The message is ${/^\s*\{/.test(message) ? 'broken JSON' : 'plain text'}, not an alarm.`);
  }
  return read(content, place);
}

function readBatch(records: unknown[], place: Place): Findings {
  if (records.length <= 1) return records.length === 0 ? remark('It holds no records.') : read(records[0], place);
  const parts = records.map((record, index) => {
    const { alerts, remarks } = read(record, place);
    return { alerts, remarks: remarks.map((text) => `Record ${index + 1} of ${records.length}: ${text}`) };
  });
  return together(parts);
}

function open(envelope: JsonObject, place: Place): Findings {
  if (envelope.Type === 'SubscriptionConfirmation' || envelope.Type === 'UnsubscribeConfirmation') {
    return remark(`It is an SNS ${envelope.Type}, not an alarm. Pizarra follows no link in it.`);
  }
  const key = CONTENT_KEYS.find((name) => envelope[name]);
  return key
    ? read(envelope[key], { ...place, topicArn: textIn(envelope.TopicArn) ?? place.topicArn })
    : remark(NO_ALARM);
}
