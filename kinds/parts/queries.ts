// Written by `npm run generate`, from list.ts and the files that each kind has.
import { queries as postgres } from '../postgres/query.ts';

export const KIND_QUERIES = [postgres] as const;
