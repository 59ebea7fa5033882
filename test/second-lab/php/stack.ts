import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { programNamed } from '../../../local/lab/find-program.ts';
import { PID_FILE, type Stack } from '../shop.ts';

/** The version in Debian 12. */
const PHP = '8.2';
const MODULES = ['mpm_event', 'authz_core', 'proxy', 'proxy_fcgi'];
/** Neither server lets its workers run as root. */
const isRoot = process.getuid?.() === 0;

/** Apache and PHP-FPM, with Debian's php.ini, pool sizes and log formats. PHP's errors reach Apache's error log. */
export const php: Stack = {
  source: fileURLToPath(new URL('shop.php', import.meta.url)),
  logs: ['access.log', 'error.log', 'php-fpm.log'],
  packages: ['apache2-bin', ...['fpm', 'pgsql', 'mysql', 'redis'].map((part) => `php${PHP}-${part}`)],

  runFront(shop) {
    const { folder } = shop.workshop;
    const settings = [
      ...MODULES.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`),
      ...(isRoot ? ['User nobody', 'Group nogroup'] : []),
      `Listen 127.0.0.1:${shop.port}`,
      'ServerName shop.example',
      `DocumentRoot ${folder}`,
      `DefaultRuntimeDir ${folder}`,
      'PidFile apache.pid',
      'ErrorLog error.log',
      String.raw`CustomLog access.log "%h %l %u %t \"%r\" %>s %O \"%{Referer}i\" \"%{User-Agent}i\""`,
      'ProxyTimeout 5',
      `ProxyPassMatch ^/(.*\\.php)$ fcgi://127.0.0.1:${shop.appPort}${folder}/$1`,
      `ProxyPassMatch ^/(.*)$ fcgi://127.0.0.1:${shop.appPort}${folder}/shop.php/$1`,
    ];
    writeFileSync(shop.path('apache.conf'), `${settings.join('\n')}\n`);
    // Stands for the file that Composer writes.
    writeFileSync(shop.path('autoload.php'), '<?php\n');
    const args = ['-d', folder, '-f', 'apache.conf', '-DFOREGROUND'];
    return shop.workshop.run(programNamed('apache2'), args, {
      log: 'apache.out',
      env: { TZ: 'UTC' },
      endWith: 'SIGTERM',
    });
  },

  runApp(shop) {
    const settings = [
      '[global]',
      `pid = ${shop.path(PID_FILE)}`,
      `error_log = ${shop.path('php-fpm.log')}`,
      '[www]',
      ...(isRoot ? ['user = nobody', 'group = nogroup'] : []),
      `listen = 127.0.0.1:${shop.appPort}`,
      'clear_env = no',
      'pm = dynamic',
      'pm.max_children = 5',
      'pm.start_servers = 2',
      'pm.min_spare_servers = 1',
      'pm.max_spare_servers = 3',
    ];
    writeFileSync(shop.path('fpm.conf'), `${settings.join('\n')}\n`);
    const args = ['--nodaemonize', '--fpm-config', shop.path('fpm.conf')];
    return shop.workshop.run(programNamed(`php-fpm${PHP}`), args, {
      log: 'fpm.out',
      env: shop.env,
      endWith: 'SIGTERM',
    });
  },
};
