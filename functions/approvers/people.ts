import type { Config } from '../../shared/config/config.ts';
import { GENERAL_GROUP, identitiesOf } from '../../shared/config/people.ts';
import type { Caller } from '../api/caller.ts';

type Way = keyof ReturnType<typeof identitiesOf>;

/** The person whom `people` lists with that identity, and their groups. */
export function listedAs({ people = {} }: Pick<Config, 'people'>, way: Way, identity: string | undefined) {
  const found = Object.entries(people).find(([, person]) => identity && identitiesOf(person)[way].includes(identity));
  return found && { person: found[0].toLowerCase(), groups: found[1].groups ?? [GENERAL_GROUP] };
}

/** Who pressed a button in Slack. Only a listed member is anybody. */
export function slackCaller(config: Config, memberId: string): Caller | undefined {
  const listed = listedAs(config, 'slack', memberId);
  if (!listed) return undefined;
  const isGeneral = listed.groups.includes(GENERAL_GROUP);
  return { name: listed.person, may: new Set(isGeneral ? ['read', 'decide'] : ['read']), via: 'slack', ...listed };
}
