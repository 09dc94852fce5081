/** One plain record for everything that is said about a text. */

/** UTF-16 offsets, the end excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Edit extends Span {
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
}

export interface Label extends Span {
  readonly text: string;
}

export interface Advice {
  /** Other places that bear on it. */
  readonly labels?: readonly Label[];
  readonly hint?: string;
  /** The likeliest first. */
  readonly fixes?: readonly Fix[];
}

export interface Diagnostic extends Span, Advice {
  /** A hint marks valid text, and only editors show it. */
  readonly severity: 'error' | 'warning' | 'hint';
  readonly message: string;
}

export function replacement(span: Span, text: string, title = `Write "${text}"`): Fix {
  return { title, edits: [{ start: span.start, end: span.end, text }] };
}

export function insertion(offset: number, text: string, title = `Add "${text.trim()}"`): Fix {
  return replacement({ start: offset, end: offset }, text, title);
}

export function removal(span: Span, title = 'Remove it'): Fix {
  return replacement(span, '', title);
}

export function contains(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

/** `a, b or c`. */
export function listed(items: readonly (string | number)[], conjunction = 'or'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** Collects diagnostics, each once, and up to a limit for each severity. */
export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  /** Counts every error, kept or not, so that a caller can tell whether a piece of work raised any. */
  errorCount = 0;
  private readonly seen = new Set<string>();
  private readonly kept = { error: 0, warning: 0, hint: 0 };

  constructor(private readonly limit: number) {}

  /** Once it is, advice that is costly to work out can be left out. */
  get isFull(): boolean {
    return this.kept.error >= this.limit;
  }

  error(span: Span, message: string, advice?: Advice): undefined {
    this.errorCount++;
    this.add('error', span, message, advice);
  }

  warning(span: Span, message: string, advice?: Advice): void {
    this.add('warning', span, message, advice);
  }

  hint(span: Span, message: string, advice?: Advice): void {
    this.add('hint', span, message, advice);
  }

  private add(severity: Diagnostic['severity'], { start, end }: Span, message: string, advice?: Advice): void {
    const key = `${start} ${message}`;
    if (this.kept[severity] >= this.limit || this.seen.has(key)) return;
    this.seen.add(key);
    this.kept[severity]++;
    this.diagnostics.push({ severity, start, end, message, ...advice });
  }
}
