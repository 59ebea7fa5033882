import { fileURLToPath } from 'node:url';
import { NGINX_LOGS, runNginx } from '../nginx.ts';
import { PID_FILE, type Stack } from '../shop.ts';

const GEMS = ['sinatra', 'pg', 'mysql2', 'redis', 'connection-pool'];

/** nginx, Puma and Sinatra. */
export const ruby: Stack = {
  source: fileURLToPath(new URL('config.ru', import.meta.url)),
  logs: [...NGINX_LOGS, 'puma.log'],
  packages: ['nginx', 'puma', ...GEMS.map((gem) => `ruby-${gem}`)],
  runFront: runNginx,
  runApp({ workshop, appPort, env }) {
    const args = ['--environment', 'production', '--bind', `tcp://127.0.0.1:${appPort}`, '--pidfile', PID_FILE];
    return workshop.run('/usr/bin/puma', args, { log: 'puma.log', env });
  },
};
