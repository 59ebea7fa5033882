import { writeFileSync } from 'node:fs';
import { programNamed } from '../../local/lab/find-program.ts';
import type { Running } from '../../local/lab/workshop.ts';
import type { Shop } from './shop.ts';

export const NGINX_LOGS = ['access.log', 'error.log'];

/** nginx as a proxy, with its own log formats and limits. Only its wait is shortened, from a minute. */
export function runNginx(shop: Shop): Running {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
  const settings = `
    daemon off;
    pid nginx.pid;
    events { worker_connections 768; }
    http {
      access_log access.log;
      ${temporary.join(' ')}
      server {
        listen 127.0.0.1:${shop.port};
        server_name shop.example;
        location / {
          proxy_pass http://127.0.0.1:${shop.appPort};
          proxy_set_header Host $host;
          proxy_read_timeout 5s;
        }
      }
    }`;
  writeFileSync(shop.path('nginx.conf'), `error_log error.log;${settings}`);
  const args = ['-p', shop.workshop.folder, '-c', 'nginx.conf', '-e', 'error.log'];
  return shop.workshop.run(programNamed('nginx'), args, { log: 'nginx.out', env: { TZ: 'UTC' }, endWith: 'SIGTERM' });
}
