const METHOD = '(?<method>GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)';
const STATUS = String.raw`(?<status>[1-5]\d\d)\b(?! ?ms|\.\d)`;
const PATH = String.raw`(?<path>/[^\s"]{0,2000})`;
const TARGET = String.raw`(?:https?://[^\s/"]{1,300})?${PATH}`;
const MS = String.raw`(?:(?: in | - | \(| )(?<ms>\d{1,9}(?:\.\d{1,9})?) ?ms)?`;

/** How servers and proxies write the line for a request that they answered. */
const FORMATS = [
  // The common log format: nginx, Apache, Envoy, gunicorn, uvicorn, werkzeug, Django, PHP-FPM and chi.
  String.raw`"${METHOD} ${TARGET}(?: HTTP/[\d.]{1,3})? ?" (?:from \S{1,60} - )?${STATUS}`,
  // An ALB, HAProxy and Gin put the status first.
  String.raw` ${STATUS} (?:\d{3}|-) \d{1,12} \d{1,12} "${METHOD} ${TARGET}`,
  String.raw`/\+?(?<ms>\d{1,9}) ${STATUS} \+?\d{1,12} \S{1,99} \S{1,99} \S{4} [^"]{1,500}"${METHOD} ${TARGET}`,
  String.raw`\[GIN\].{0,30}?\| {1,3}${STATUS} {1,3}\|.{1,90}?\| {0,3}${METHOD} {1,9}"?${PATH}`,
  // uWSGI, then ASP.NET.
  String.raw`${METHOD} ${PATH} => generated \d{1,12} bytes in (?<ms>\d{1,9}) msecs.{0,30}? \(HTTP/[\d.]{1,3} ${STATUS}`,
  String.raw`Request finished HTTP/[\d.]{1,3} ${METHOD} ${TARGET} .{0,80}?- ${STATUS}`,
  `method=${METHOD} (?:path|uri|url)="?${PATH}.{0,400}? status=${STATUS}`,
  // morgan, Koa, Serilog, PHP's own server, and the text that is made of a structured line's fields.
  String.raw`\b${METHOD} ${PATH} (?:HTTP/[\d.]{1,3} )?(?:-> |- |→ |responded |status=)?${STATUS}${MS}`,
  String.raw`\[${STATUS}\]: ${METHOD} ${PATH}`,
  // Rails and Phoenix name the request on an earlier line.
  String.raw`\b(?:Completed|Sent) ${STATUS} (?:[A-Z][A-Za-z ]{1,40})?in (?:(?<ms>\d{1,9})ms|\d)`,
].map((source) => new RegExp(source));

const BEGUN = new RegExp(String.raw`(?:Started|\[info\]) ${METHOD} "?${PATH}(?:" for |$)`);
const MAY_BE_ACCESS = /GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Completed |Sent /;
/** Before a request, these show that an error quotes it, or that it is a call of the service's own. */
const QUOTING =
  /[a-z](?:Error|Exception)\b|\b(?:[Ff]ailed|[Ee]xception|Error:|calling|upstream)|https?:\/\/\S{1,300} $/;
const ID = /\d|@|^.{33}|^[a-f]{12,}$/;
const MAX_ROUTE = 100;

/** What all access lines of one shape have in common. */
export interface AccessFormat {
  /** Its groups are `status` and, in some formats, `ms`. */
  readonly pattern: RegExp;
  readonly route: string | undefined;
}

function routeOf({ method, path }: Record<string, string | undefined> = {}): string | undefined {
  if (!method || !path) return undefined;
  const segments = path.replace(/[?#;].*/, '').split('/');
  const masked = segments.map((segment) => (ID.test(segment) && !/^v\d$/.test(segment) ? '#' : segment));
  // A slice would keep alive the whole chunk of the file that it was cut from.
  return structuredClone(`${method} ${masked.join('/')}`.slice(0, MAX_ROUTE));
}

/** `hasStatus` is for a structured line with a status field, which is an access line whatever error it also holds. */
export function accessFormatOf(text: string, hasStatus: boolean): AccessFormat | undefined {
  if (!MAY_BE_ACCESS.test(text)) return undefined;
  for (const pattern of FORMATS) {
    const match = pattern.exec(text);
    if (!match) continue;
    return hasStatus || !QUOTING.test(text.slice(0, match.index))
      ? { pattern, route: routeOf(match.groups) }
      : undefined;
  }
  return undefined;
}

/** The route of a line such as Rails's `Started GET "/orders"`, whose status comes on a later line. */
export const routeBegunIn = (text: string) => routeOf(BEGUN.exec(text)?.groups);

/** The id that Rails or Phoenix puts on each line of one request. */
export const requestTagIn = (text: string) => /\[[\da-f-]{32,36}\]|request_id=\S{1,60}/.exec(text)?.[0] ?? '';
