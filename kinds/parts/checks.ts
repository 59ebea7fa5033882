// Written by `npm run generate`, from list.ts and the files that each kind has.
import { checks as http } from '../http/check.ts';
import { checks as tcp } from '../tcp/check.ts';
import { checks as postgres } from '../postgres/check.ts';
import { checks as mysql } from '../mysql/check.ts';
import { checks as redis } from '../redis/check.ts';
import { checks as sqs } from '../sqs/check.ts';
import { checks as disk } from '../disk/check.ts';
import { checks as custom } from '../custom/check.ts';

export const KIND_CHECKS = [http, tcp, postgres, mysql, redis, sqs, disk, custom] as const;
