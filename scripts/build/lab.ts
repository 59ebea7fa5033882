import { existsSync } from 'node:fs';
import { build, type Metafile } from 'esbuild';
import { KINDS } from '../../kinds/list.ts';

const PROGRAMS = ['janitor', 'labctl', 'neighbour', 'pglite', 'service'];

/** The lab's child programs, each a file that plain Node can run. */
export async function buildLab(): Promise<Metafile> {
  const { metafile } = await build({
    metafile: true,
    entryPoints: [
      ...PROGRAMS.map((name) => ({ in: `local/lab/programs/${name}.ts`, out: name })),
      ...KINDS.map((kind) => ({ in: `kinds/${kind}/lab/client.ts`, out: `clients/${kind}` })).filter((client) =>
        existsSync(client.in),
      ),
    ],
    outdir: 'dist/lab',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // PGlite finds its WebAssembly beside its own files.
    external: ['@electric-sql/*', 'pg-native'],
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
    logLevel: 'warning',
  });
  return metafile;
}
