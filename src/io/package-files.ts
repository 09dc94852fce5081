import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The path of something that ships in this package, such as `models/default`, from the source or from a bundle. */
export function packagePath(...segments: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('sig2text/package.json')), ...segments);
}
