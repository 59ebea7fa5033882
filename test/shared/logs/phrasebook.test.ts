import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Phrasebook } from '../../../shared/logs/phrasebook.ts';

const placeOf = (phrase, text, more = {}) => new Phrasebook([{ phrases: [phrase], ...more }]).find(text)?.at;

it.each([
  ['pool timeout', 'the pool has timed out', 4],
  ['pool timeout', 'carpool timeout', undefined],
  ['pool timeout', 'pool timeouts', undefined],
  ['cannot connect', 'was unable to connect', 4],
  ['does not exist', "it doesn't exist", 3],
  ['out of memory', 'runtime out of memory', 8],
  ['rabbitmq down', 'RabbitMQ is down', 0],
  ['certificate expired', 'the cert has expired', 4],
  ['max size exceeded', 'maximum size exceeds', 0],
  ['host not reachable', 'host is currently unreachable', 0],
  ['certificate ... expired', 'cert is expired', 0],
  ['no (free |)workers', 'no workers', 0],
  ['quota ... exceeded', 'quota of the project was exceeded', 0],
  ['quota ... exceeded', 'exceeded its quota', undefined],
  ['quota ~ exceeded', 'exceeded its quota', 13],
  ['quota ~ exceeded', 'quota is fine, but the time to answer was exceeded', undefined],
])('finds "%s" in "%s" at %s', (phrase, text, at) => {
  expect(placeOf(phrase, text)).toBe(at);
});

it('wants one of `near` and none of `unless`', () => {
  const context = { near: ['disk', /Volume/], unless: ['was cleaned'] };
  const texts = ['full', 'full disk', 'full Volume', 'full disk was cleaned'];
  expect(texts.map((text) => placeOf('full', text, context))).toEqual([undefined, 0, 0, undefined]);
});

it('gives the first entry that matches, wherever its words are', () => {
  const entries = [{ phrases: ['reason'] }, { phrases: [/outcome/] }];
  expect(new Phrasebook(entries).find('outcome: reason').entry).toBe(entries[0]);
});

it('finds words however they are joined, and says where', () => {
  const words = fc.array(fc.constantFrom('pool', 'limit', 'disk', 'reached', 'of', 'io'), {
    minLength: 1,
    maxLength: 5,
  });
  const capital = (word) => word[0].toUpperCase() + word.slice(1);
  const style = fc.constantFrom(
    (all) => all.join(' '),
    (all) => all.join('.'),
    (all) => all.join('_').toUpperCase(),
    (all) => all.map(capital).join(''),
  );
  const lead = fc.array(fc.constantFrom('İ ', '界', "couldn't ", 'timed out: ', '17 ')).map((parts) => parts.join(''));
  const property = fc.property(words, style, lead, (all, join, before) => {
    expect(placeOf(all.join(' '), `${before}${join(all)}.`)).toBe(before.length);
  });
  fc.assert(property, { seed: 13 });
});
