// Written by `npm run generate`, from list.ts and the files that each kind has.

export const KIND_SCENARIOS = [] as const;
