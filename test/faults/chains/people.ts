const caller = (name, via, person) => ({ name, via, person, may: new Set(['read', 'decide']) });

export const FIRST = caller('first@example.com', 'console', 'first@example.com');
export const SECOND = caller('second@example.com', 'console', 'second@example.com');

/** Every way in which the first person can come. The last is a role's session, which they named after the second. */
export const WAYS_OF_FIRST = [
  FIRST,
  caller('first@example.com', 'slack', 'first@example.com'),
  caller('arn:aws:iam::123456789012:user/first', 'iam', 'first@example.com'),
  caller('arn:aws:sts::123456789012:assumed-role/ops/second@example.com', 'iam'),
];

/** Who it really was that came under this name. */
export const personBehind = (name) => (WAYS_OF_FIRST.some((way) => way.name === name) ? FIRST.name : name);
