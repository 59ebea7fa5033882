// Written by `npm run generate`, from list.ts and the files that each kind has.
import { causes as disk } from '../disk/causes.ts';

export const KIND_CAUSES = [disk] as const;
