// For the engine's `taps.aroundCall`, which stands between the real SDK and the tables.

/** An answer in place of the service's own. */
export const refusal = (type, status = 400) => ({
  status,
  body: { __type: type, message: `${type}, made by the test` },
});

export const tableOf = ({ input }) => input.TableName ?? input.Statement?.split('"')[1];

/** The partition of Control that a call is about, up to any `#`. */
export function partitionOf({ input }) {
  const key = (input.Key ?? input.Item)?.pk ?? input.ExpressionAttributeValues?.[':pk'];
  return key?.S.split('#')[0];
}

/** The fields that a call appends to a blackboard. */
export const fieldsOf = (call) =>
  call.operation === 'ExecuteStatement' && tableOf(call) === 'Blackboard'
    ? JSON.parse(call.input.Parameters.at(-1).S).map((entry) => entry.field)
    : [];
