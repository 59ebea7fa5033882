import { lines, type Signature } from './signature.ts';

/** A client that quotes these got them from the proxy in front of something that it calls. */
export const PROXY_ANSWER = '(no healthy upstream|upstream connect error)';
export const QUOTED = /[a-z](?:Error|Exception)\b|rpc error|UNAVAILABLE/;

/** What nginx, Apache, HAProxy, Envoy, Traefik, Caddy and Heroku's router say of their upstream, which is the service. */
export const PROXIES: readonly Signature[] = [
  {
    id: 'upstream-down',
    cause: 'service-down',
    shows: 'a proxy that cannot reach its upstream',
    proxy: true,
    addressed: true,
    phrases: [
      /connect\(\) (?:to \S{1,200} )?failed \(\d{1,5}: |http: proxy error: (?:dial|EOF|read tcp)|Server \S{1,99}\/\S{1,99} is DOWN/,
      ...lines(`
        while connecting to upstream
        (no live upstreams|no upstreams available|upstream server temporarily disabled)
        upstream prematurely closed
        (connection reset by peer|broken pipe) while (reading response header from|reading|sending request to) upstream
        ah (00957|00959|00940|01114|01079|02454|01067)
        (backend|proxy) ... no server available
        no server is available to handle this request
        bad gateway error dial
        response flags (uh|uf|uc|urx)
        502 bad gateway (caused by|error) (dial|eof)
        code h (13|21)
        health check for server ... failed
        (liveness|readiness|startup) probe failed
        (backend fetch failed|no backend connection|went sick|all backends failed|origin is unreachable|web server is down)
        (cannot connect to backend|backend connection closed before data sent|cannot pick backend)
        no (endpoints available for service|active endpoint|available server)
        (failure to get a peer from the ring balancer|invalid response was received from the upstream)
        (application cannot respond|cannot reach the origin service|cannot proxy request|error occurred while trying to proxy)`),
    ],
    also: [
      { phrases: ['ah (01102|00898)'], unless: ['timeout specified'] },
      { phrases: ['(dial tcp|dial unix)'], near: ['(reverse proxy|http log error)'] },
      { phrases: [PROXY_ANSWER], unless: [QUOTED] },
    ],
    loose: [
      'no (healthy |available |live |)(hosts|backends|backend|upstream|upstreams|targets|endpoints) (available|left)',
      'no (healthy|available|live) (backends|backend|upstreams|targets|endpoints)',
    ],
  },
  {
    id: 'proxy-flags',
    cause: 'service-down',
    shows: 'a proxy that cannot reach its upstream',
    proxy: true,
    // Envoy's response flags, and the state in which HAProxy's session ended.
    phrases: [/" \d{3} (?:URX,)?U[HFC][ ,]|\d \S{1,99} \S{1,99} (?:S[CH]|sC)[-A-Z]{2} \d{1,6}\//],
  },
  {
    id: 'upstream-slow',
    cause: 'service-slow',
    shows: 'a proxy waiting in vain for its upstream',
    proxy: true,
    vague: true,
    phrases: [
      /" \d{3} UT |\d \S{1,99} \S{1,99} s[HQ][-A-Z]{2} \d{1,6}\//,
      ...lines(`
        upstream timeout
        response flags ut
        timeout specified expired ... ah (01075|01102|00898)
        ah 01075
        504 gateway timeout caused by
        code h 12
        timeout when reading response headers from daemon process`),
    ],
  },
];
