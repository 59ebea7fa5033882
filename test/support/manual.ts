function exampleValue(name) {
  if (name === 'MYSQL_URL') return 'mysql://probe:a-long-password@127.0.0.1/shop';
  if (name === 'REDIS_URL') return 'redis://:a-long-password@127.0.0.1:6379';
  if (/DATABASE|ADMIN|_DB/.test(name)) return 'postgres://probe:a-long-password@127.0.0.1/shop';
  return name.includes('URL') ? 'https://hooks.example.com/a' : `an-example-value-of-${name}`;
}

/** A value for each variable that an example of the manual uses. */
export const exampleVariables = (code) =>
  Object.fromEntries([...code.matchAll(/\$\{(\w+)/g)].map(([, name]) => [name, exampleValue(name)]));
