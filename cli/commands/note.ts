import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Incident } from '../../shared/contract/incident.ts';
import { InputError } from '../../shared/errors.ts';
import { CAUSES, type Cause } from '../../shared/incident/causes.ts';
import { nearest } from '../../shared/nearest.ts';
import { withApi } from '../connect/with-api.ts';
import { optionsOf } from '../options.ts';
import { section } from '../render/layout.ts';
import { print } from '../terminal.ts';

interface NoteOptions {
  readonly text?: string;
  readonly realCause?: Cause;
  readonly falseAlarm?: boolean;
  readonly right?: boolean;
  readonly wrong?: boolean;
  readonly fixed?: boolean;
}

export function addNote(program: Command): void {
  program
    .command('note')
    .description('record a note, judge the diagnosis, or say that the trouble is fixed')
    .argument('<id>')
    .argument('[text]', 'the same as --text')
    .option('--text <text>', 'a note, which later proposals for the same resource and cause show')
    .addOption(new Option('--right', 'the diagnosis was right').conflicts(['wrong', 'falseAlarm']))
    .option('--wrong', 'the diagnosis was wrong')
    .option('--real-cause <cause>', 'what it really was, such as disk-full', parseCause)
    .option('--false-alarm', 'nothing was wrong')
    .option('--fixed', 'the trouble is over')
    .action(async (id: string, words: string | undefined, _own, command: Command) => {
      const options = optionsOf<NoteOptions>(command);
      const note = noteOf(options, words);
      const incident = await withApi(options, ({ api }) => api.addNote(id, note));
      print(options, incident, () => renderNoted(incident, note.text));
    });
}

function parseCause(text: string): Cause {
  const cause = CAUSES.find((name) => name === text);
  if (cause) return cause;
  const near = nearest(text, CAUSES);
  const hint = near ? `Did you mean "${near}"?` : `The causes: ${CAUSES.toSorted().join(', ')}.`;
  throw new InvalidArgumentError(`${hint} For a cause in your own words, use --wrong with --text.`);
}

function noteOf({ text, realCause, falseAlarm, right, wrong, fixed }: NoteOptions, words: string | undefined) {
  if (text !== undefined && words !== undefined)
    throw new InputError('Give the text once: after the id, or with --text. Put quotes around several words.');
  const note = { text: text ?? words, realCause, falseAlarm, right: wrong ? false : right, fixed };
  if (note.text?.trim() === '') throw new InputError('The text of the note is empty.');
  if (Object.values(note).every((value) => value === undefined))
    throw new InputError('Say what to record: a text, --right, --wrong, --real-cause, --false-alarm or --fixed.');
  return note;
}

function renderNoted({ id, service, diagnosis, judgement, markedFixed }: Incident, text: string | undefined): string {
  const judged = judgement?.verdict === 'false-alarm' ? 'a false alarm' : judgement?.verdict;
  const what = diagnosis && judgement?.verdict !== 'false-alarm' ? `the diagnosis (${diagnosis.cause})` : 'it';
  return section(`Recorded on incident ${id} of ${service}.`, [
    text && `Note: ${text}`,
    judgement ? `${judgement.by} judged ${what} ${judged}.` : 'Nobody has judged the diagnosis yet.',
    judgement?.realCause && `The real cause: ${judgement.realCause}.`,
    markedFixed && `${markedFixed.by} marked it fixed.`,
  ]).join('\n');
}
