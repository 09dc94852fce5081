import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { expect, test } from 'vitest';

/** Lowest first. A file may import from its own layer and from those before it. */
const LAYERS = [
  'grammar/',
  'src/compiler/',
  'src/dsp/',
  'src/synth/',
  'src/plot/',
  'src/io/',
  'src/model/',
  'src/analysis/',
  'src/dataset/',
  'src/monitor/',
  'src/index.ts',
  'lsp/',
  'src/cli/',
  'extension/',
];
const LAST_WITHOUT_IO = LAYERS.indexOf('src/plot/');

const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));
const sources = ['grammar', 'src', 'lsp', 'extension'].flatMap((root) =>
  readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join(root, file)),
);
const imports = sources.flatMap((file) =>
  Array.from(readFileSync(file, 'utf8').matchAll(/(?:from|import\(?) ?'([^']+)'/g), ([, target]) => ({ file, target })),
);

test('every source file belongs to a layer', () => {
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test('imports run one way', () => {
  const upward = imports.filter(
    ({ file, target }) => target.startsWith('.') && layerOf(normalize(join(dirname(file), target))) > layerOf(file),
  );
  expect(upward).toEqual([]);
});

test('the layers that the editor shares do no I/O', () => {
  expect(imports.filter(({ file, target }) => layerOf(file) <= LAST_WITHOUT_IO && target.startsWith('node:'))).toEqual(
    [],
  );
});
