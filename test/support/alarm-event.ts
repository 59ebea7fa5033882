/** A CloudWatch alarm's change of state, as EventBridge delivers it. */
export function alarmEvent(name, state = 'ALARM', at = new Date(), detail = {}) {
  return {
    version: '0',
    id: crypto.randomUUID(),
    'detail-type': 'CloudWatch Alarm State Change',
    source: 'aws.cloudwatch',
    account: '123456789012',
    time: at.toISOString().replace(/\.\d+/, ''),
    region: 'us-east-1',
    resources: [`arn:aws:cloudwatch:us-east-1:123456789012:alarm:${name}`],
    detail: {
      alarmName: name,
      state: { value: state, reason: 'Threshold Crossed', timestamp: at.toISOString().replace('Z', '+0000') },
      previousState: { value: state === 'OK' ? 'ALARM' : 'OK' },
      ...detail,
    },
  };
}

/** A webhook call of Alertmanager. Each alert is its labels, with any `status`, `startsAt` and `endsAt` among them. */
export function alertGroup(...alerts) {
  return {
    version: '4',
    receiver: 'pizarra',
    alerts: alerts.map(({ status = 'firing', startsAt = '2026-01-05T08:00:00Z', endsAt, ...labels }) => ({
      status,
      labels,
      startsAt,
      endsAt: endsAt ?? (status === 'resolved' ? new Date() : undefined),
    })),
  };
}
