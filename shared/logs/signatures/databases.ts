import { KIND_WORDINGS } from '../../../kinds/parts/wordings.ts';

const DATABASES = KIND_WORDINGS.flatMap(({ database }) => database ?? []);

export const DATABASE_PORTS = DATABASES.flatMap(({ ports }) => ports);

/** Any of these shows that a line is about a database. */
export const DATABASE_WORDS = [
  ...DATABASES.flatMap(({ drivers }) => drivers),
  'jdbc',
  'sequelize',
  'sqlstate',
  'database',
  ' db ',
];
