// Written by `npm run generate`, from list.ts and the files that each kind has.
import { dialect as postgres } from '../postgres/dialect.ts';

export const KIND_DIALECT = [postgres] as const;
