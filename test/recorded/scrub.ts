import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const URL_PASSWORD = /(?<=:\/\/[^\s/:@"]*:)[^\s/@"]+(?=@)/g;
const MACHINE_PATH = /(?<![\w.-])\/(?:tmp|home|root|Users|usr|opt|private|var\/folders)\/[^\s"]*/g;
const STAND_IN = 'PASSWORD';

/** Puts fixed words in place of this machine's paths, and of the passwords in URLs. */
export function scrub(json: string, labFolder: string): string {
  const standIns = [
    [labFolder, '/lab'],
    [process.execPath, 'node'],
    ['/usr/lib/nagios/plugins/', ''],
    [CHECKOUT, '/pizarra/'],
    [`${homedir()}/`, '~/'],
  ];
  return standIns.reduce((text, [own, fixed]) => text.replaceAll(own, fixed), json).replace(URL_PASSWORD, STAND_IN);
}

/** The paths and passwords that must not be in a recording, and are. */
export function leaksIn(json: string): string[] {
  const passwords = (json.match(URL_PASSWORD) ?? []).filter((password) => password !== STAND_IN);
  return [...(json.match(MACHINE_PATH) ?? []), ...passwords.map(() => 'a password in a URL')];
}
