import { fileURLToPath } from 'node:url';
import { NGINX_LOGS, runNginx } from '../nginx.ts';
import { PID_FILE, type Stack } from '../shop.ts';

const LIBRARIES = ['flask', 'sqlalchemy', 'psycopg2', 'pymysql', 'mysqldb', 'redis', 'requests'];

/** nginx, gunicorn and Flask. */
export const python: Stack = {
  source: fileURLToPath(new URL('shop.py', import.meta.url)),
  logs: [...NGINX_LOGS, 'gunicorn.log'],
  packages: ['nginx', 'gunicorn', ...LIBRARIES.map((library) => `python3-${library}`)],
  runFront: runNginx,
  runApp({ workshop, appPort, env }) {
    const args = ['--bind', `127.0.0.1:${appPort}`, '--pid', PID_FILE, '--graceful-timeout', '1', 'shop:app'];
    // Loading the code once, before the workers fork, saves seconds. A scenario may set other options.
    const usual = { GUNICORN_CMD_ARGS: '--workers 3 --timeout 4 --preload', PYTHONDONTWRITEBYTECODE: '1' };
    return workshop.run('/usr/bin/gunicorn', args, {
      log: 'gunicorn.log',
      env: { ...usual, ...env },
      endWith: 'SIGTERM',
    });
  },
};
