import { useEffect, useRef } from 'preact/hooks';
import type { Audit, Entry } from '../../shared/blackboard/entry.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import { messageOf } from '../../shared/errors.ts';
import { changesIn, nameOfField } from '../../shared/views/entries.ts';
import { download } from '../data/download.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { type Live, useLive } from '../data/use-live.ts';
import { useRequest } from '../data/use-request.ts';
import { Callout, Refused } from '../parts/callout.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { Loaded } from '../parts/states.tsx';
import { links } from '../routes.ts';
import { countOfEntries, EntryRow, StateList } from './entries.tsx';

/** The state beside the log, which `field` narrows to one field's history. */
export function BlackboardView({ incident: { id, closed }, field }: { incident: Incident; field: string | null }) {
  const { api } = useSignedIn();
  const log = useLive(
    id,
    () => api.log(id),
    () => (closed ? 60_000 : 5000),
  );
  // Repeated only when the log has grown, so that its verdict always covers the entries on the screen.
  const audit = useLive(
    `${id} ${log.value?.length}`,
    async () => log.value && api.audit(id),
    (verdict) => (verdict ? undefined : 5000),
  );

  const request = useRequest();
  // What is on the screen can be a minute old.
  async function save() {
    const entries = await api.log(id);
    log.replace(entries);
    download(`${id}.json`, 'application/json', `${JSON.stringify(entries, null, 2)}\n`);
  }

  // On a phone the log is below the state, so choosing a field would seem to do nothing.
  const logColumn = useRef<HTMLDivElement>(null);
  useEffect(() => void (field && logColumn.current?.scrollIntoView()), [field]);

  return (
    <Loaded live={log} what="the blackboard">
      {(entries) => {
        const changes = changesIn(entries);
        const shown = field === null ? entries : entries.filter((entry) => entry.field === field);
        const last = shown.at(-1);
        return (
          <div class="sections">
            <div class="chain">
              <Chain audit={audit} head={entries.at(-1)} />
              <button type="button" class="button" aria-busy={request.busy} onClick={() => request.send(save)}>
                <Icon name="download" />
                Export the log
              </button>
            </div>
            <Refused reason={request.refusal} />
            <div class="columns narrow-first">
              <StateList id={id} entries={entries} changes={changes} chosen={field} />
              <div ref={logColumn} class="log">
                <Section
                  title={field === null ? 'Log' : `History of ${last ? nameOfField(last) : field}`}
                  aside={
                    field === null ? (
                      countOfEntries(entries.length)
                    ) : (
                      <a href={links.blackboard(id)}>Show the full log</a>
                    )
                  }
                >
                  <div class="card rows">
                    {shown.length === 0 && <p class="row muted">Nothing has been written to this field.</p>}
                    {shown.map((entry) => (
                      <EntryRow
                        key={`${entry.seq} ${field}`}
                        entry={entry}
                        change={changes.get(entry.seq)}
                        broken={entry.seq === audit.value?.firstBadSeq}
                        startsOpen={field !== null}
                      />
                    ))}
                  </div>
                </Section>
              </div>
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function Chain({ audit: { value, error }, head }: { audit: Live<Audit | undefined>; head: Entry | undefined }) {
  if (error) {
    return (
      <Callout tone="warn" icon="unseen" title="The chain could not be checked" role="status">
        {messageOf(error)}
      </Callout>
    );
  }
  if (!value)
    return (
      <Callout tone="plain" icon="working" title="Checking the chain">
        Each entry is held against its hash.
      </Callout>
    );
  return value.ok ? (
    <Callout tone="good" icon="check" title="The chain is intact">
      Each entry matches its hash, up to #{head?.seq}, <code>{head?.hash.slice(0, 12)}</code>.
    </Callout>
  ) : (
    <Callout tone="bad" icon="warning" title={`The chain is broken at #${value.firstBadSeq}`} role="alert">
      {value.reason}
    </Callout>
  );
}
