// Phrases for standard codes, in the ways that runtimes write them. `codes` is one, or several joined by `|`.

/** Linux's number for an error of the system: `[Errno 28]`, `os error 28`, `errno: -28`. */
export const errno = (codes: string) => `(errno|os error|errcode) (${codes})`;

export const sqlState = (codes: string) => `(sqlstate|code|exception|error|fatal) (${codes})`;

/** `exited with code 137`, `Exit Code: 137`, `code=exited, status=137`. */
export const exitCode = (codes: string) => `(exit|exited|exited with|exitcode)( code| status|) (${codes})`;

/** The answer to a call of the service's own. Its own answers are on access lines, whose status is not searched. */
export const httpStatus = (codes: string) => [
  `(status|status code|response code|error code|http code|responded with|responded|http|http error|http 1 1) (${codes})`,
  `(returned|response|received|got|error|error occurred|exception|api error) (${codes})`,
  `(${codes}) (client error|server error|error responses|response|status)`,
];
