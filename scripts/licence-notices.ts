import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** The licence of each package that has a file among the bundled ones. */
export function licenceNotices(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file.replace('\0', ''))?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8'));
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  return notices.sort().join(`\n${'-'.repeat(80)}\n`);
}
