/** HTML and SVG in which text stays text: whatever goes into the `html` template is escaped, unless it is markup. */

export class Markup {
  /** `source` is trusted as it is. Use `html` for anything that holds a user's text. */
  constructor(readonly source: string) {}

  toString(): string {
    return this.source;
  }
}

/** `undefined`, `null` and `false` give nothing, so that `${condition && html`…`}` works. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
/** What has a meaning in markup, then what XML allows nowhere, not even escaped. */
const UNSAFE = /[&<>"']|[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function sourceOf(content: Content): string {
  if (typeof content === 'number') return String(content);
  if (typeof content === 'string') return content.replace(UNSAFE, (character) => ENTITIES[character] ?? '\ufffd');
  if (content instanceof Markup) return content.source;
  return content ? content.map(sourceOf).join('') : '';
}

/** Safe for element content and for attribute values in quotes. A URL or a style still needs its own check. */
export function html(literals: TemplateStringsArray, ...contents: readonly Content[]): Markup {
  let source = literals[0];
  for (const [index, content] of contents.entries()) source += sourceOf(content) + literals[index + 1];
  return new Markup(source);
}

export const svg = html;
