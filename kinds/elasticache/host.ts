/** What comes before the Region's short code in each form of endpoint, with the cache's id captured. */
const FORMS = [
  /^(.+)-[a-z0-9]+\.serverless$/,
  // Without TLS: the primary's and the readers', a cluster's, and a node's.
  /^([^.]+?)(?:-ro)?\.[a-z0-9]+\.ng\.\d{4}$/,
  /^([^.]+)\.[a-z0-9]+\.(?:clustercfg|cfg|\d{4})$/,
  // With TLS, the id follows "master", "replica", "clustercfg" or a node's name.
  /^[^.]+\.([^.]+)\.[a-z0-9]+$/,
];

/** The cache that an ElastiCache host name belongs to. `place` is such as `use1`. */
export function cacheAtHost(host: string): { id: string; place: string } | undefined {
  const [, front = '', place] = /^(.+)\.([a-z0-9]+)\.cache\.amazonaws\.com(?:\.cn)?$/.exec(host.toLowerCase()) ?? [];
  const id = FORMS.map((form) => form.exec(front)?.[1]).find(Boolean);
  return id && place ? { id, place } : undefined;
}

/** A serverless cache takes no connection without TLS. */
export const isServerlessHost = (host: string) => /\.serverless\.[a-z0-9]+\.cache\.amazonaws\.com/i.test(host);
