// A report does not say what its tools do, so the guards go by their names.

/** Such as `next_ticket`, which gives another thing each time that it is asked the same. */
export function advances(tool: string): boolean {
  return /next|pop|receive|dequeue|consume|follow|tail|stream|logs|incr|mint|generate|random|bisect/i.test(tool);
}

export function waits(tool: string): boolean {
  return /^(?:\w+[._])?(?:sleep|wait|delay|pause)(?:_?(?:for|seconds|ms))?$/i.test(tool);
}

/** It waits, thinks or reads the clock, so it cannot change what another call will answer. */
export function idles(tool: string): boolean {
  return waits(tool) || /^(?:think|reflect|now|clock|(?:get_?)?(?:current_?)?time)$/i.test(tool);
}

/** Such as `put_item` or `bash`, which answer nothing when all is well. */
export function writes(tool: string): boolean {
  return /^(?:\w+\.)?(?:bash|shell|exec|run_?command|put|write|save|set|add|insert|update|delete|remove|send|move|copy|mkdir)(?![a-z])/.test(
    tool,
  );
}

/** Such as `approve_request`, but not `http_request`. A request's id is then the call's subject, and not noise. */
export function isAboutRequests(tool: string): boolean {
  return /[\W_a-z](?:request|trace|span|call)/i.test(tool) && !/^(?:http|api|web|make|send)/i.test(tool);
}
