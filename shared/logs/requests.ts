/** A proxy or a dying service can still answer these, so they do not show the service at work. */
const NO_WORK =
  /\/(?:_?health(?:z|check|_check)?|ping|ready[z]?|livez?|metrics)\/?$|\/(?:static|assets)\/|\.(?:css|js|png|jpg|svg|ico|woff2?|txt)$/i;
const SIGNING_IN = /log[_-]?in|sign[_-]?in|auth|token|session/i;

export const isWork = (route: string) => !NO_WORK.test(route);
/** 501 and 505 are how a server turns away a scanner's odd method or protocol. */
export const isServerFault = (status: number) => status >= 500 && status !== 501 && status !== 505;

/** Whether a run of this 4xx would be the service's fault, and not that of somebody guessing ids or passwords. */
export function isTurnedAway(route: string, status: number, served: number): boolean {
  // The client gave up waiting.
  if (status === 499) return true;
  if (status === 404) return served > 0 && !/[#*]/.test(route);
  return served > 0 && !SIGNING_IN.test(route);
}

/** The route with any last word, for pages such as /products/blue-shoe. */
export function familyOf(route: string): string | undefined {
  return /^\S+ \/.+\/[^/#*]+$/.test(route) ? `${route.slice(0, route.lastIndexOf('/'))}/*` : undefined;
}
