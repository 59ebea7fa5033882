import { randomUUID } from 'node:crypto';
import { paginateQuery } from '@aws-sdk/client-dynamodb';
import type { ApprovalGiven } from '../../shared/incident/approval.ts';
import { insertItem, type Table } from './insert-only.ts';

/** One exact plan. */
interface Approved {
  readonly incident: string;
  readonly digest: string;
}

export type ApprovalRow = ApprovalGiven & { readonly login?: string };

/** Only the API's role may do this. A row never changes, so an approval that is given again gets another. */
export async function recordApproval(
  approvals: Table,
  { incident, digest, by, person, login, groups, reason }: Approved & Omit<ApprovalRow, 'at'>,
  at: Date,
): Promise<void> {
  const row = {
    incident: { S: incident },
    by: { S: by },
    at: { S: at.toISOString() },
    ...(person && { person: { S: person } }),
    ...(login && { login: { S: login } }),
    ...(groups?.length && { groups: { SS: [...groups] } }),
    ...(reason && { reason: { S: reason } }),
  };
  const insertAs = (key: string) => insertItem(approvals, { ...row, approval: { S: key } });
  if (!(await insertAs(`${digest}#${by}`))) await insertAs(`${digest}#${by}#${randomUUID()}`);
}

/** Every approval of the plan, oldest first. */
export async function approvalsOf({ client, table }: Table, { incident, digest }: Approved): Promise<ApprovalRow[]> {
  const query = {
    TableName: table,
    KeyConditionExpression: 'incident = :incident AND begins_with(approval, :digest)',
    ExpressionAttributeValues: { ':incident': { S: incident }, ':digest': { S: `${digest}#` } },
    ConsistentRead: true,
  };
  const given: ApprovalRow[] = [];
  for await (const { Items = [] } of paginateQuery({ client }, query)) {
    for (const { approval, by, at, person, login, groups, reason } of Items) {
      // Older rows have the approver only in their key.
      const name = by?.S ?? approval?.S?.slice(digest.length + 1);
      if (name && at?.S)
        given.push({ by: name, at: at.S, person: person?.S, login: login?.S, groups: groups?.SS, reason: reason?.S });
    }
  }
  return given.sort((a, b) => a.at.localeCompare(b.at)).map((row) => asFirstKnown(row, given));
}

/** In some pools a user can change their address between two approvals. They stay the person that they first were. */
export function asFirstKnown<Row extends Pick<ApprovalRow, 'person' | 'login'>>(
  row: Row,
  rows: readonly ApprovalRow[],
): Row {
  const first = rows.find(({ login, person }) => person && login && login === row.login);
  return first ? { ...row, person: first.person } : row;
}
