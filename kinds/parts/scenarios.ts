// Written by `npm run generate`, from list.ts and the files that each kind has.
import { scenarios as postgres } from '../postgres/lab/scenarios.ts';
import { scenarios as mysql } from '../mysql/lab/scenarios.ts';
import { scenarios as redis } from '../redis/lab/scenarios.ts';
import { scenarios as disk } from '../disk/lab/scenarios.ts';
import { scenarios as custom } from '../custom/lab/scenarios.ts';

export const KIND_SCENARIOS = [postgres, mysql, redis, disk, custom] as const;
