/**
 * Bundles the command, the library and each `*.worker.ts` into dist/. Pure JavaScript libraries are bundled, which
 * keeps the install small and start-up quick; only packages with WebAssembly or native files stay dependencies.
 */
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

type Dependencies = Record<string, string> | undefined;
const manifest: Record<string, Dependencies> = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: [{ in: 'src/cli/main.ts', out: 'cli' }, { in: 'src/index.ts', out: 'index' }, ...workerEntries()],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies }),
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: "import { createRequire as __requireFor } from 'node:module';\nconst require = __requireFor(import.meta.url);",
  },
  logLevel: 'warning',
});

function workerEntries(): { in: string; out: string }[] {
  const suffix = '.worker.ts';
  return readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(suffix))
    .map((file) => ({ in: join('src', file), out: `workers/${basename(file, suffix)}` }));
}
