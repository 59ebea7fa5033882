import { expect, it } from 'vitest';
import { titleOf } from '../../shared/views/title.ts';

it.each([
  ['metrics:orders', 'Metrics orders'],
  ['dynamodb:orders:metrics', 'Metrics orders'],
  ['api-gateway:metrics', 'Metrics api-gateway'],
])('calls the probe %s "%s"', (probe, title) => {
  expect(titleOf({ probe, tool: 'get_system_metrics' })).toBe(title);
});
