import { isDeepStrictEqual } from 'node:util';
import { fetchStats } from '../../shared/contract/stats.ts';
import { summaryOf } from '../../shared/incident/view.ts';

/** Where the lists and the track record differ from what the blackboards say. All must be at rest. */
export async function recount({ api, engine, opened }) {
  const boards = await Promise.all([...opened].map((id) => engine.runtime.boards.unread(id).refresh()));
  const all = boards.filter(({ state }) => state.opened);
  const summaries = all.map((board) => JSON.parse(JSON.stringify(summaryOf(board))));
  const services = [...new Set(summaries.map(({ service }) => service))];
  const statuses = [...new Set(summaries.map(({ status }) => status))];
  const queries = [
    {},
    { needs: 'person' },
    ...services.map((service) => ({ service })),
    ...statuses.map((status) => ({ status })),
  ];
  const found = [];
  for (const query of queries) found.push(...listFaults(await wholeList(api, query), summaries, query));

  const stats = await fetchStats(api);
  for (const service of services) {
    const row = stats.services.find((one) => one.service === service);
    const ended = all.filter(({ state }) => state.opened.service === service && state.ending);
    for (const [figure, count] of Object.entries(figuresOf(ended))) {
      const shown = row?.[figure] ?? 0;
      if (shown !== count) found.push({ service, what: `a figure off: ${figure} is ${shown}, not ${count}` });
    }
  }
  return found.filter((one, index) => found.findIndex((other) => isDeepStrictEqual(one, other)) === index);
}

async function wholeList(api, query, before) {
  const { incidents, next } = await api.list({ ...query, before });
  return next ? [...incidents, ...(await wholeList(api, query, next))] : incidents;
}

function listFaults(listed, summaries, { needs, ...filter }) {
  const belongs = (one) =>
    (!needs || one.needsPerson) && Object.entries(filter).every(([key, value]) => one[key] === value);
  const expected = summaries.filter(belongs);
  const missing = expected.filter(({ id }) => !listed.some((row) => row.id === id));
  const fault = ({ service, id }, how) => ({ service, what: `a list off: ${id} ${how}` });
  return [
    ...missing.map((summary) => fault(summary, 'is missing')),
    ...listed.flatMap(({ holds, ...row }) => {
      const summary = expected.find(({ id }) => id === row.id);
      if (!summary) return fault(row, 'does not belong');
      const stale = Object.keys(row).filter((key) => !isDeepStrictEqual(row[key], summary[key]));
      return stale.length > 0 ? fault(row, `has an old ${stale.join(', ')}`) : [];
    }),
  ];
}

/** Counted as docs/track-record.md defines them, with none of the track record's own code. */
function figuresOf(boards) {
  const count = (holds) => boards.filter(({ state }) => holds(state)).length;
  const isUndo = ({ opened }) => opened.purpose?.kind === 'undo';
  const fixes = (holds) => count((state) => !isUndo(state) && state.proposal && holds(state));
  const hasRun = ({ actionStarted, actionEnded }) => actionStarted && actionEnded?.result !== 'refused';

  const judgements = boards.flatMap((board) => {
    const { opened, diagnosis } = board.state;
    const { judgement } = summaryOf(board);
    return judgement ? { ...judgement, about: `${opened.chain ?? board.id} ${diagnosis?.cause}` } : [];
  });
  const newest = new Map(judgements.sort((a, b) => a.at.localeCompare(b.at)).map((one) => [one.about, one.verdict]));
  const judged = (verdict) => [...newest.values()].filter((one) => one === verdict).length;
  return {
    incidents: count(({ opened }) => !opened.after),
    followUps: count(({ opened }) => opened.after),
    proposed: fixes(() => true),
    approved: fixes(({ outcome }) => outcome?.result === 'approved'),
    rejected: fixes(({ outcome }) => outcome?.result === 'rejected'),
    ran: fixes(hasRun),
    resolved: fixes((state) => hasRun(state) && state.ending.status === 'resolved'),
    undone: count((state) => isUndo(state) && state.actionEnded?.result === 'succeeded'),
    judged: newest.size,
    right: judged('right'),
    wrong: judged('wrong'),
    falseAlarms: judged('false-alarm'),
  };
}
