import type { Tables } from './table.ts';

export const KIND_TABLES: Tables = {};
