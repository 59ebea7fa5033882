import { ofKind } from '../../shared/evidence/evidence.ts';
import { roleOfBeingDown } from '../../shared/rules/causes/last-words.ts';
import { cite } from '../../shared/rules/citations.ts';
import type { Facts } from '../../shared/rules/facts.ts';
import { isDuring } from '../../shared/rules/facts.ts';
import type { Finding, Rule } from '../../shared/rules/finding.ts';
import type { KindRules, Onset } from '../../shared/rules/kind-rules.ts';
import { quote } from '../../shared/rules/wording.ts';
import { plural } from '../../shared/text.ts';

const OUT_OF_MEMORY = /OutOfMemory|memory usage/i;

const findings: Rule = (facts) =>
  ofKind(facts.evidence, 'ecs').flatMap((check) => {
    const { desired, running, stoppedTasks } = check.data;
    const subject = facts.service.name;
    const stops = stoppedTasks.filter(({ at }) => isDuring(facts, at));
    const citeStop = (task: (typeof stops)[number] | undefined) =>
      task ? cite(check, `data.stoppedTasks.${stoppedTasks.indexOf(task)}.reason`, 'why a task stopped') : [];
    const tasks = `${running} of ${plural(desired, 'task')} running`;
    const found: Finding[] = [];

    const killed = stops.filter(({ reason }) => OUT_OF_MEMORY.test(reason));
    if (killed.length > 0) {
      // A task that was replaced, with nothing wrong since, is history.
      const troubled = running < desired || facts.troubled || killed.length > 1;
      found.push({
        cause: 'out-of-memory',
        subject,
        confirmed: troubled,
        role: troubled ? 'cause' : 'aside',
        summary: `${subject} is running out of memory: ECS killed ${plural(killed.length, 'task')} for it, and has ${tasks}.`,
        citations: citeStop(killed[0]),
      });
    }

    if (running === 0 || (running < desired && stops.length > 0)) {
      const why = stops[0] ? ` The last one stopped with ${quote(stops[0].reason)}.` : '';
      found.push({
        cause: 'service-down',
        subject,
        // Scaling to nothing is also how an idle service is parked.
        confirmed: running === 0 && (desired > 0 || facts.troubled),
        role: desired === 0 && !facts.troubled ? 'aside' : roleOfBeingDown(facts),
        strength: running === 0 ? 'usual' : 'weak',
        summary: `${subject} is ${running === 0 ? 'down' : 'losing tasks'}: ECS has ${tasks}.${why}`,
        citations: [...cite(check, 'data.running', 'tasks running'), ...citeStop(stops[0])],
      });
    }
    return found;
  });

function firstCrashes(facts: Facts): Onset[] {
  return ofKind(facts.evidence, 'ecs').flatMap((check) => {
    const { stoppedTasks, running, desired } = check.data;
    const first = stoppedTasks.at(-1);
    if (!first || !isDuring(facts, stoppedTasks[0]?.at ?? '')) return [];
    return {
      at: Date.parse(first.at),
      slack: 0,
      solid: stoppedTasks.length > 1 && (running < desired || check.ok === false),
      blames: 'code',
      citations: cite(check, `data.stoppedTasks.${stoppedTasks.length - 1}.reason`, 'why the first task stopped'),
    };
  });
}

export const rules: KindRules = { findings, onsets: firstCrashes };
