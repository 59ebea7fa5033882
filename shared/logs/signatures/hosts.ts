import { exitCode } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** What a supervisor, a scheduler or the platform says of the service. Most leave the reason to other lines. */
export const HOSTS: readonly Signature[] = [
  {
    id: 'boot-failed',
    cause: 'crash-loop',
    shows: 'the service failing as it starts',
    inCode: true,
    vague: true,
    phrases: lines(`
      (worker|app|application|server|container|web server) cannot (boot|start|load)
      (application|app|server|context) (startup|run|initialization|start) failed
      cannot (load app|load application|start worker|start application|start server|start web server|find application)
      (exception in worker process|error loading asgi app|no python application found|no app loaded|error starting application context)
      (crash loop|crash looping|back off restarting failed container|early termination of worker)
      (start request repeated too quickly|start limit hit|too many start retries|too many unstable restarts)
      (exited too quickly|respawning too fast|reached max restart intensity|app crashed|error r10)
      application ... exited ... start ... returned error
      cannot start (program|container|app)
      start of the service was attempted too often
      (entered fatal state|restart limit reached|crashed too many times|restarted too many times|restarting too quickly)
      (http error 500 30|cannot start and listen on the port|cannot start and then listen|did not respond to http pings)
      context ... startup failed due to previous errors
      (cannot spawn process for application|host terminated unexpectedly)
      application start failure`),
    loose: [
      '(startup|boot|bootstrap) (failed|error)',
      '(error|exception|crashed|died|failed) (during|on|at) (startup|boot)',
      'cannot start (program|process|service|up)',
      /[Ff]ailed to start \S{1,40} (?:Server|Service|service|server)\b/,
    ],
  },
  {
    id: 'restarted',
    cause: 'crash-loop',
    shows: 'the process exiting and being started again',
    vague: true,
    phrases: lines(`
      exit status ... not expected
      (scheduled restart job|restart counter is at|hold off time over|scheduling restart)
      (died|crashed|exited|terminated) ... (trying respawn|respawning|restarting it|will be restarted)
      app ... exited with code ... via signal
      state changed from (starting|up) to crashed
      forever detected script exited`),
    loose: [
      '(keeps|repeatedly|constantly) (crashing|restarting|failing)',
      '(restart|reboot|boot) loop',
      '(too many|max) restarts',
      'restarted ... times in',
      '(restarting too often|restarting too fast)',
      '(died|crashed) ... (spawning|starting|forking) (new|another)',
      '(exited|died|crashed) (immediately|shortly after start|right after start)',
    ],
    unless: [exitCode('0')],
  },
  {
    id: 'instance-failing',
    cause: 'instance-unhealthy',
    shows: 'a machine failing its checks',
    phrases: lines(`
      (instance|system) (status|reachability) (check|checks) failed
      status check failed
      instance ... taken out of service
      instance ... failed at least the unhealthy threshold
      (node not ready|kubelet stopped posting node status|pleg is not healthy|instance retirement|degraded hardware)
      task ... blocked for more than ... seconds
      (kernel panic|container runtime is down|keep alive watchdog timeout|target not connected|spot instance interruption)
      (none of the instances are sending data|health is failing or not available for all instances)
      nvme ... timeout aborting
      (hard lockup|self detected stall on cpu|detected stalls on cpus|remounting filesystem read only|ext 4 fs error|machine check exception)
      (blk update request|buffer io error on dev|netdev watchdog|instance failed elb health)
      environment health has transitioned ... to (severe|degraded)
      not healthy on ... instances`),
    loose: ['(instance|node|host|vm) ~ (unhealthy|impaired)'],
  },
  {
    id: 'task-stopped',
    cause: 'service-down',
    shows: 'the service failing to start or stay up',
    phrases: [
      '(eaddrinuse|address already in use|address in use|image pull back off|err image pull)',
      'port ... already (in use|allocated)',
      'is unhealthy in (target group|elb)',
    ],
  },
  {
    id: 'exited',
    cause: 'service-down',
    shows: 'the service stopping, or failing its health checks',
    vague: true,
    phrases: lines(`
      main process exited code (exited|dumped)
      (failed with result|unit entered failed state|control process exited)
      (exited prematurely|application state changed to stopped|no web processes running)`),
    loose: [
      '(health check|health checks) (failed|timeout)',
      '(server|service|application|app|process) (stopped|exited|terminated) unexpectedly',
      'no running (tasks|instances|pods|replicas)',
      '(container|task|target|service|pod) ~ (unhealthy|not running)',
    ],
    unless: ['status 0 success'],
  },
  {
    id: 'run-missed',
    cause: 'job-missed',
    shows: 'a scheduled run that did not take place',
    phrases: lines(`
      run time of job ... was missed
      missed (its |their |)(scheduled|schedule|starting window|start time|start times|check in)
      skipped maximum number of running instances
      scheduler does not appear to be running
      (trigger|triggers|job) misfired`),
    loose: [
      '(job|cron|schedule|scheduled run|scheduled task|backup) ~ (missed|overdue|did not run|not run|misfire)',
      'previous (run|execution|invocation) ... still (running|in progress)',
    ],
  },
];
