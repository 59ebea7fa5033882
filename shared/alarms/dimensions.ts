import { type JsonObject, labelsIn, objectIn, textIn } from './fields.ts';

type Dimension = readonly [name: string | undefined, value: string | undefined];

const listIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.map(objectIn) : []);

/** The dimensions of an alarm's metrics, as its labels. One on which the metrics disagree is left out. */
export function labelsOfDimensions(dimensions: readonly Dimension[]): Record<string, string> {
  const labels = new Map<string, string | undefined>();
  for (const [name, value] of dimensions) {
    if (name) labels.set(name, labels.has(name) && labels.get(name) !== value ? undefined : value);
  }
  return labelsIn(Object.fromEntries(labels));
}

/** From the `configuration` of an EventBridge event or a Lambda action. */
export function labelsInConfiguration(configuration: unknown): Record<string, string> {
  const metrics = listIn(objectIn(configuration).metrics).map(({ metricStat }) =>
    objectIn(objectIn(metricStat).metric),
  );
  return labelsOfDimensions(metrics.flatMap(({ dimensions }) => Object.entries(labelsIn(dimensions))));
}

/** From the `Trigger` of an SNS message, which has one metric or a list of them. */
export function labelsInTrigger(given: unknown): Record<string, string> {
  const trigger = objectIn(given);
  const metrics = [trigger, ...listIn(trigger.Metrics).map(({ MetricStat }) => objectIn(objectIn(MetricStat).Metric))];
  const dimensions = metrics.flatMap(({ Dimensions }) => listIn(Dimensions));
  return labelsOfDimensions(dimensions.map((one) => [textIn(one.name ?? one.Name), textIn(one.value ?? one.Value)]));
}
