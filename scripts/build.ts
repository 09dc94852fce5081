/**
 * Bundles the command, the library and each `*.worker.ts` into dist/. Pure JavaScript libraries are bundled, which
 * keeps the install small and start-up quick; only packages with WebAssembly or native files stay dependencies.
 * Rolldown keeps a top-level `const` as it is. A bundler that makes it a `var` slows the hot loops by half.
 */
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'rolldown';
import { licenceNotices } from './licence-notices.js';

type Dependencies = Record<string, string> | undefined;
const manifest: Record<string, Dependencies> = JSON.parse(readFileSync('package.json', 'utf8'));
const installed = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
});

const WORKER_SUFFIX = '.worker.ts';
const workers = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith(WORKER_SUFFIX))
  .map((file) => [`workers/${basename(file, WORKER_SUFFIX)}`, join('src', file)]);

const { output } = await build({
  input: { cli: 'src/cli/main.ts', index: 'src/index.ts', ...Object.fromEntries(workers) },
  platform: 'node',
  transform: { target: 'node20' },
  resolve: { mainFields: ['module', 'main'] },
  external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
  // A module that one command loads lazily is often another's plain import, and that is no fault.
  checks: { ineffectiveDynamicImport: false, pluginTimings: false },
  output: { dir: 'dist', cleanDir: true, chunkFileNames: 'chunks/[name]-[hash].js', comments: false },
});

// ONNX Runtime's web package is 145 MB, of which Node needs only these. Its bundled loader looks for them beside itself.
for (const file of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm']) {
  copyFileSync(join('node_modules/onnxruntime-web/dist', file), join('dist/chunks', file));
}
chmodSync('dist/cli.js', 0o755);
writeFileSync(
  'dist/THIRD-PARTY-LICENCES.txt',
  licenceNotices(output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))),
);
