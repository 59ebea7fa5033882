import type { Views } from '../../shared/views/view.ts';
import { databaseView } from '../database/view.ts';

export const view: Views = { mysql: databaseView };
