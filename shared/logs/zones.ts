export const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Hours ahead of UTC. Where a name has several meanings, the commonest is first. */
const HOURS = `Z=0 UT=0 UTC=0 GMT=0 WET=0 WEST=1 BST=1,6 CET=1 CEST=2 MET=1 MEST=2 MEZ=1 MESZ=2 EET=2 EEST=3 MSK=3 TRT=3
  WAT=1 CAT=2 SAST=2 EAT=3 IDT=3 IST=5.5,2,1 IRST=3.5 GST=4 PKT=5 NPT=5.75 ICT=7 WIB=7 WITA=8 WIT=9 HKT=8 SGT=8 MYT=8
  PHT=8 AWST=8 JST=9 KST=9 ACST=9.5 ACDT=10.5 AEST=10 AEDT=11 NZST=12 NZDT=13 NST=-3.5 NDT=-2.5 AST=-4,3 ADT=-3 BRT=-3
  ART=-3 CLT=-4 CLST=-3 COT=-5 PET=-5 EST=-5 EDT=-4 CST=-6,8,-5 CDT=-5,-4 MST=-7 MDT=-6 PST=-8,8 PDT=-7 AKST=-9
  AKDT=-8 HST=-10 HDT=-9`;
const ABBREVIATIONS = new Map(
  HOURS.split(/\s+/).map((entry) => {
    const [name = '', hours = ''] = entry.split('=');
    return [name, hours.split(',').map((each) => Number(each) * HOUR)];
  }),
);
/** No one meaning of these is safe to assume. */
const DOUBTFUL = ['CST', 'IST'];

const REGIONS = '(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)';
const OFFSET = String.raw`[+-](?:0\d|1[0-4])(?::?[0-5]\d)?`;
/** What may follow a time: `Z`, `-03`, `+05:30`, `GMT+2`, `+0100 CET`, `CEST` or `Europe/Berlin`. */
export const ZONE = `(?:${[
  'Z',
  String.raw` ?(?:UTC|GMT)[+-]\d\d?(?::?[0-5]\d)?(?!\d)`,
  String.raw` ?${OFFSET}(?![\w.])(?:\[[\w/+-]{1,40}\])?`,
  String.raw` (?:${[...ABBREVIATIONS.keys()].join('|')})(?![\w/])`,
  String.raw` \((?:${[...ABBREVIATIONS.keys()].join('|')})\)`,
  String.raw`\[${REGIONS}/[\w/+-]{1,40}\]`,
  String.raw` ${REGIONS}/[\w/+-]{1,40}`,
].join('|')})`;

const formats = new Map<string, Intl.DateTimeFormat | undefined>();

function formatIn(timeZone: string): Intl.DateTimeFormat | undefined {
  if (!formats.has(timeZone)) {
    if (formats.size > 100) formats.clear();
    try {
      formats.set(timeZone, new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }));
    } catch {
      formats.set(timeZone, undefined);
    }
  }
  return formats.get(timeZone);
}

function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes = 0] = /([+-])(\d\d?)(?::?(\d\d))?(?!\d)/.exec(text) ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE) : undefined;
}

/** How far a zone, or this machine, is ahead of UTC at a moment. */
function offsetAt(at: number, timeZone: string | undefined): number {
  const format = timeZone && formatIn(timeZone);
  return format ? (offsetIn(format.format(at)) ?? 0) : -new Date(at).getTimezoneOffset() * MINUTE;
}

/** The moments at which a zone's clocks showed a time: two, in the hour that is repeated when summer time ends. */
function momentsIn(timeZone: string | undefined, shown: number): number[] {
  const [earlier, later] = [offsetAt(shown - DAY, timeZone), offsetAt(shown + DAY, timeZone)];
  if (earlier === later) return [shown - earlier];
  const real = [earlier, later].filter((offset) => offsetAt(shown - offset, timeZone) === offset);
  return (real.length > 0 ? real : [earlier]).map((offset) => shown - offset);
}

/**
 * When a clock showed a time, which is given as if it were in UTC. `named` is the zone that the line names, and
 * `timeZone` the log's own. The zone is `assumed` where the line does not settle it.
 */
export function momentsOf(shown: number, named: string, timeZone?: string): { moments: number[]; assumed: boolean } {
  if (/^[A-Za-z]+\//.test(named) && formatIn(named)) return { moments: momentsIn(named, shown), assumed: false };
  const offset = offsetIn(named);
  const meanings = offset === undefined ? ABBREVIATIONS.get(named) : [offset];
  if (!meanings) return { moments: momentsIn(timeZone, shown), assumed: true };
  const meant = meanings.length > 1 ? meanings.find((each) => offsetAt(shown - each, timeZone) === each) : undefined;
  return { moments: [shown - (meant ?? meanings[0] ?? 0)], assumed: meant === undefined && DOUBTFUL.includes(named) };
}
