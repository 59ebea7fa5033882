import type { Service } from '../config/service.ts';
import { type Evidence, type EvidenceOf, ofKind } from '../evidence/evidence.ts';
import type { LogPattern } from '../evidence/logs.ts';
import type { Cause } from '../incident/causes.ts';
import type { Citation } from '../incident/diagnosis.ts';
import { portIn } from '../logs/classify.ts';
import { DATABASE_PORTS } from '../logs/signatures/databases.ts';
import { matchSignature, type Signature, signatureNamed, typeThatSays } from '../logs/signatures.ts';
import { type Standing, standingOf, weightOf } from '../logs/standing.ts';
import { dependenciesWithRole } from '../resources/describe.ts';
import { clip, oneLine } from '../text.ts';
import { cite } from './citations.ts';
import type { EndpointCheck } from './outcomes.ts';
import { endpointsIn } from './outcomes.ts';

/** What the service says is wrong, in its logs or in a failing answer. It is not a check. */
export interface Hint {
  readonly cause: Cause;
  readonly subject: string;
  readonly signature: Signature | undefined;
  readonly standing: Standing;
  readonly weight: number;
  readonly text: string;
  /** Absent where it comes from the body of a failing answer. */
  readonly pattern?: LogPattern;
  readonly citations: readonly Citation[];
}

interface Scope {
  readonly service: Service;
  readonly evidence: readonly Evidence[];
  readonly since: Date;
}

const ANSWER_WEIGHT = 4;

/** Weightiest first. */
export function hintsOf(scope: Scope): Hint[] {
  const logged = ofKind(scope.evidence, 'logs').flatMap((log) => loggedIn(log, scope));
  const answered = endpointsIn(scope.evidence).flatMap((check) => answeredTo(check, scope));
  return [...logged, ...answered].sort((a, b) => b.weight - a.weight);
}

function loggedIn(log: EvidenceOf<'logs'>, scope: Scope): Hint[] {
  return log.data.patterns.flatMap((pattern, index) => {
    const signature = signatureNamed(pattern.signature);
    if (!signature && pattern.level !== 'error' && pattern.level !== 'fatal') return [];
    return {
      ...blame(signature, pattern.example, pattern.port, scope),
      signature,
      standing: standingOf(pattern, scope.since),
      weight: weightOf(pattern, scope.since),
      text: pattern.example,
      pattern,
      citations: [
        ...cite(log, `data.patterns.${index}.example`, `the logs show ${signature?.shows ?? 'an error'}`),
        ...cite(log, `data.patterns.${index}.count`, 'how often it was logged'),
      ],
    };
  });
}

function answeredTo(check: EndpointCheck, scope: Scope): Hint[] {
  const { body = '', statusCode = 0 } = check.data;
  const signature = statusCode >= 500 ? matchSignature(body) : undefined;
  if (!signature || signature.vague) return [];
  const citations = cite(check, 'data.body', `the answer tells of ${signature.shows}`);
  const text = clip(oneLine(body), 400);
  return [
    {
      ...blame(signature, body, portIn(body), scope),
      signature,
      standing: 'live',
      weight: ANSWER_WEIGHT,
      text,
      citations,
    },
  ];
}

/** Ties an error to the dependency that it is about. One that names none stays with the service. */
function blame(signature: Signature | undefined, text: string, port: number | undefined, { service, evidence }: Scope) {
  const names = Object.keys(service.dependencies);
  const databases = dependenciesWithRole(service, 'database');
  // Words that only one kind uses are about a dependency of that kind, where the service has any.
  const speaker = typeThatSays(text);
  const speakers = names.filter((name) => service.dependencies[name]?.type === speaker);
  const cause = (speakers.length === 0 && signature?.ifUnlisted) || (signature?.cause ?? 'application-error');
  const stores = speakers.length > 0 ? speakers : databases;
  const words = new Set(text.toLowerCase().split(/[^\w-]+/));
  const atPort = evidence.filter((item) => names.includes(item.subject) && port !== undefined && portOf(item) === port);
  const among = (candidates: string[]) =>
    candidates.find((name) => words.has(name.toLowerCase())) ?? (candidates.length === 1 ? candidates[0] : undefined);

  const addressed = signature?.addressed ? among([...new Set(atPort.map(({ subject }) => subject))]) : undefined;
  if (addressed) {
    return { cause: databases.includes(addressed) ? 'database-down' : 'dependency-down', subject: addressed } as const;
  }
  if (signature?.ofDependency && (speakers.length > 0 || cause.startsWith('database-'))) {
    return { cause, subject: among(speakers) ?? service.name };
  }
  if (cause.startsWith('database-')) return { cause, subject: among(stores) ?? service.name };
  if (cause === 'dependency-down' && DATABASE_PORTS.includes(port ?? 0)) {
    return { cause: 'database-down', subject: among(databases) ?? service.name } as const;
  }
  const named = ['dependency-down', 'dns-failure', 'certificate-invalid'].includes(cause)
    ? names.find((name) => words.has(name.toLowerCase()))
    : undefined;
  return { cause, subject: named ?? service.name };
}

function portOf({ data }: Evidence): number | undefined {
  if (data && 'address' in data) return Number(data.address.split(':').at(-1));
  if (!(data && 'url' in data) || !URL.canParse(data.url)) return undefined;
  // Ports 80 and 443 are everybody's, and single out no dependency.
  return Number(new URL(data.url).port) || undefined;
}
