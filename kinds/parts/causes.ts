// Written by `npm run generate`, from list.ts and the files that each kind has.
import { causes as redis } from '../redis/causes.ts';
import { causes as disk } from '../disk/causes.ts';

export const KIND_CAUSES = [redis, disk] as const;
