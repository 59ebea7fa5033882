import { DEPLOYMENT_KEYS } from '../../config-file/deployment.ts';
import { fileSchema } from '../../config-file/schema.ts';
import { actionSchema } from '../../shared/config/actions.ts';
import { alarmPatternSchema } from '../../shared/config/alarms.ts';
import { logSourceSchema } from '../../shared/config/log-source.ts';
import { metricSchema } from '../../shared/config/metric.ts';
import { peopleSchema } from '../../shared/config/people.ts';
import { serviceSchema } from '../../shared/config/service.ts';
import { keysTable } from './keys.ts';
import type { Tables } from './table.ts';

// Every command reads `region` and `account`, so they are listed with the general keys.
const forDeploying = Object.keys(DEPLOYMENT_KEYS).filter((key) => key !== 'region' && key !== 'account');
const general = Object.keys(fileSchema.shape).filter((key) => !forDeploying.includes(key));

const [commandAction] = actionSchema.options;
const [logFile, logGroup] = logSourceSchema.options;
const [cloudWatchMetric, prometheusMetric] = metricSchema.options;

const links = {
  services: '#a-service',
  model: 'model.md',
  notify: 'notices.md',
  people: 'approvers.md',
  agents: 'guards.md',
  'api.alarmSecret': 'access.md#bearer-secrets',
  redact: '#secrets',
  vpc: 'network.md#the-vpc',
  console: 'access.md#settings',
  encryptionKey: 'data-protection.md#a-customer-key',
  deletionProtection: 'data-protection.md#deletion-protection',
  alarms: 'alarms.md#which-service-takes-an-alarm',
  endpoints: 'kinds/http.md',
  logs: 'logs.md',
  changes: 'probes.md#changes',
  runsOn: 'kinds.md',
  loadBalancer: 'kinds/load-balancer.md',
  apiGateway: 'kinds/api-gateway.md',
  schedule: 'kinds/schedule.md',
  metrics: 'metrics.md',
  dependencies: 'kinds.md',
  calls: 'metrics.md#finding-the-origin',
  actions: 'actions.md',
  runbook: '#the-runbook',
  'approval.count': 'approvers.md',
};

export const CONFIGURATION_TABLES: Tables = {
  'top-level keys': () => keysTable(fileSchema, { omit: forDeploying, expand: ['api'], links }),
  'deployment keys': () => keysTable(fileSchema, { omit: general, links }),
  'service keys': () => keysTable(serviceSchema, { expand: ['approval', 'verify'], links }),
  'runbook keys': () => keysTable(serviceSchema.shape.runbook, { links: { cause: 'diagnosis.md#causes' } }),
  'command keys': () => keysTable(commandAction, { omit: ['type'] }),
  'person keys': () => keysTable(peopleSchema.valueType, { links: { slack: 'slack.md' } }),
  'alarm keys': () => keysTable(alarmPatternSchema),
  'log keys': () => keysTable(logGroup.extend(logFile.shape).partial()),
  'cloudwatch metric keys': () => keysTable(cloudWatchMetric),
  'prometheus keys': () => keysTable(prometheusMetric),
};
