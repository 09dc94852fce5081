/**
 * When it bundles, esbuild turns each top-level `const` into a `var`. V8 then reloads tables and sizes that it would
 * have built into the machine code, and loops over them take half as long again. This turns ours back.
 */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** esbuild heads each module's code with its path. */
const BEFORE_EACH_MODULE = /^(?=\/\/ \S+\.[cm]?[jt]s(?:on)?$)/m;
const OUR_MODULE = /^\/\/ ((?:src|grammar)\/\S+\.ts)$/m;

function namesDeclared(source: string, keyword: string): Set<string> {
  const declarations = source.matchAll(new RegExp(`^(?:export )?${keyword} (\\w+)`, 'gm'));
  return new Set([...declarations].map(([, name]) => withoutSuffix(name)));
}

/** esbuild adds a number to a name that another module also uses. */
const withoutSuffix = (name: string): string => name.replace(/\d+$/, '');

function restore(code: string): string {
  const path = OUR_MODULE.exec(code)?.[1];
  if (!path) return code;
  const source = readFileSync(path, 'utf8');
  const constants = namesDeclared(source, 'const');
  const variables = namesDeclared(source, 'let');
  return code.replace(/^var (?=(\w+) = |\{[^}]*\} = )/gm, (keyword, name?: string) => {
    const isConstant = name
      ? constants.has(withoutSuffix(name)) && !variables.has(withoutSuffix(name))
      : !/^let \{/m.test(source);
    return isConstant ? 'const ' : keyword;
  });
}

/** Rewrites every bundle in the folder. Run it from the project's root, on output that is not minified. */
export function keepConstants(folder: string): void {
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!/\.m?js$/.test(file)) continue;
    const path = join(folder, file);
    writeFileSync(path, readFileSync(path, 'utf8').split(BEFORE_EACH_MODULE).map(restore).join(''));
  }
}
