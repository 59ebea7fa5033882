import type { Command, Option } from 'commander';
import { createProgram } from '../../cli/program.ts';
import { code, type Tables, table } from './table.ts';

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** The same words as `--help`, with the option's choices and default. */
function optionRow(command: Command, option: Option): string[] {
  const meaning = sentence(command.createHelp().optionDescription(option));
  return [code(option.flags), option.mandatory ? `${meaning} Required.` : meaning];
}

/** A row for the command, then one for each of its options. A group such as `agent` gives its subcommands' rows. */
function rowsOf(command: Command, group = ''): string[][] {
  const name = group + command.name();
  if (command.commands.length > 0) return command.commands.flatMap((one) => rowsOf(one, `${name} `));
  const usage = `${name} ${command.usage().replace('[options]', '').trim()}`.trim();
  return [
    [code(usage), '', sentence(command.description())],
    ...command.options.map((option) => ['', ...optionRow(command, option)]),
  ];
}

export const COMMAND_TABLES: Tables = {
  commands: () =>
    table(
      ['Command', 'Option', 'What it does'],
      createProgram().commands.flatMap((command) => rowsOf(command)),
    ),
  'global options'() {
    const program = createProgram();
    return table(
      ['Option', 'Meaning'],
      program.options.map((option) => optionRow(program, option)),
    );
  },
};
