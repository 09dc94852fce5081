import { readdirSync, readFileSync } from 'node:fs';
import { fixedPulseOf } from '../../src/compiler/bounds.js';
import { compile, compileOrThrow } from '../../src/compiler/compile.js';

export const SHIPPED = ['std', 'examples'].flatMap((folder) =>
  readdirSync(folder)
    .filter((file) => file.endsWith('.radar'))
    .map((file) => ({ path: `${folder}/${file}`, text: readFileSync(`${folder}/${file}`, 'utf8') })),
);

export function pulseOf(text: string) {
  return fixedPulseOf(compileOrThrow(text).sentences[0].signal.pulse);
}

export function errorsOf(text: string, options = {}) {
  const { diagnostics } = compile(text, options);
  return diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
}

/** A host whose files are the entries of an object. */
export function hostOf(files: Record<string, string>) {
  return {
    resolveImport: (specifier) => specifier,
    resolvePath: (path, from) => `${from}/../${path}`,
    read(path) {
      if (!(path in files)) throw new Error(`no file ${path}`);
      return files[path];
    },
  };
}
