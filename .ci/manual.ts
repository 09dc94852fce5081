/** The manual's pages and their fenced examples. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Example {
  readonly language: string;
  readonly text: string;
  /** An example whose first line is a comment such as `# name.radar` is that file, for the examples after it. */
  readonly fileName: string | undefined;
}

export function manualPages(): string[] {
  const pages = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.md'));
  return ['README.md', ...pages.sort().map((page) => join('docs', page))];
}

export function examplesOf(page: string): Example[] {
  return Array.from(readFileSync(page, 'utf8').matchAll(/^```(\w*)\n(.*?)^```$/gms), ([, language, text]) => ({
    language,
    text,
    fileName: /^(?:#|\/\/) ([\w-]+\.(?:radar|mjs))$/m.exec(text.split('\n')[0])?.[1],
  }));
}
