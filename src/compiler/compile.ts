/** Text to a program, through its imports. It does no I/O: a host finds and reads the other files. */
import { contains, type Diagnostic, Reporter } from '../../grammar/diagnostic.js';
import type { ImportNode } from '../../grammar/syntax.js';
import { itemsOf } from './check/bodies.js';
import type { Named } from './check/definitions.js';
import { type CheckedFile, checkFile, type Statement } from './check/file.js';
import type { Retuning } from './check/receiver.js';
import { InputError } from './errors.js';
import { LIMITS } from './limits.js';
import { parseText, type Syntax } from './parse.js';
import type { Program, Waveform } from './program.js';
import { type RenderOptions, renderDiagnostics } from './render-diagnostics.js';

export interface Host {
  /** The one name of the file that `import "specifier"` means in the file `from`. */
  resolveImport(specifier: string, from: string | undefined): string;
  /** Throws an error that says why, if it cannot. */
  read(path: string): string;
  /** Where the path of a recording leads from the file `from`. */
  resolvePath(path: string, from: string | undefined): string;
}

export interface CompileOptions extends Retuning {
  /** The block that the receiver's overrides are for. Without it, they are for whatever `selectBlocks` picks. */
  readonly name?: string;
  readonly path?: string;
  /** Without one, an import is an error. */
  readonly host?: Host;
  /** The last compilation of this document with these options, given up so that only what an edit touches is redone. */
  readonly previous?: Compilation;
}

export interface Compilation extends Syntax, CheckedFile {
  readonly path?: string;
  /** What has no errors. It is the whole file's meaning only if `hasErrors` is false. */
  readonly program: Program;
  /** In the order of the text. An import of a file that has errors is an error too. */
  readonly diagnostics: readonly Diagnostic[];
  readonly hasErrors: boolean;
  readonly imports: ReadonlyMap<ImportNode, Compilation>;
}

class Compiler {
  private readonly compiled = new Map<string, Compilation>();
  private readonly chain: (string | undefined)[] = [];

  constructor(private readonly host: Host | undefined) {}

  compile(text: string, options: CompileOptions): Compilation {
    const { path } = options;
    const reporter = new Reporter(LIMITS.diagnostics);
    const syntax = parseText(text, options.previous);
    for (const error of syntax.syntaxErrors) reporter.error(error, error.message, error);
    const nodes = itemsOf(syntax.items, 'import');
    const imports = new Map<ImportNode, Compilation>();
    this.chain.push(path);
    for (const node of nodes) {
      const other = this.import(node, path, reporter);
      if (other) imports.set(node, other);
    }
    this.chain.pop();

    const imported = new Map<string, Named[]>();
    for (const named of [...new Set(imports.values())].flatMap((other) => other.exports)) {
      imported.set(named.node.name.text, [...(imported.get(named.node.name.text) ?? []), named]);
    }
    const locate = (written: string): string => this.host?.resolvePath(written, path) ?? written;
    const around = {
      path,
      imported,
      hasAllImports: imports.size === nodes.length,
      locate,
      retuning: options,
      previous: options.previous,
    };
    const checked = checkFile(syntax.items, around, { text, reporter });
    const diagnostics = reporter.diagnostics.sort((a, b) => a.start - b.start);
    const program = programOf(checked.statements);
    return { ...syntax, ...checked, path, program, diagnostics, hasErrors: reporter.errorCount > 0, imports };
  }

  private import({ path: written }: ImportNode, from: string | undefined, reporter: Reporter): Compilation | undefined {
    if (!this.host) return reporter.error(written, 'imports need a host that reads files: use loadSpec');
    if (this.chain.length > LIMITS.depth) return reporter.error(written, `imports go more than ${LIMITS.depth} deep`);
    let path: string;
    let text = '';
    try {
      path = this.host.resolveImport(written.text, from);
      if (this.chain.includes(path))
        return reporter.error(written, `this import goes in a circle: ${written.text} leads back here`);
      if (!this.compiled.has(path) && this.compiled.size >= LIMITS.importedFiles) {
        return reporter.error(written, `a spec imports at most ${LIMITS.importedFiles} files`);
      }
      if (!this.compiled.has(path)) text = this.host.read(path);
    } catch (error) {
      return reporter.error(written, (error as Error).message);
    }
    const other = this.compiled.get(path) ?? this.compile(text, { path });
    this.compiled.set(path, other);
    const first = other.diagnostics.find(({ severity }) => severity === 'error');
    if (first) reporter.error(written, `${written.text} has errors`, { hint: `The first: ${first.message}.` });
    return other;
  }
}

function programOf(statements: readonly Statement[]): Program {
  const blocks = statements.map(({ block }) => block).filter((block) => block !== undefined);
  return {
    sentences: blocks.filter((block): block is Waveform => block.name === undefined),
    blocks: blocks.filter((block) => block.name !== undefined),
  };
}

export function compile(text: string, options: CompileOptions = {}): Compilation {
  return new Compiler(options.host).compile(text, options);
}

/** A compilation and every file that it reaches, each once, with imports first. */
export function filesOf(compilation: Compilation, seen = new Set<Compilation>()): Compilation[] {
  if (seen.has(compilation)) return [];
  seen.add(compilation);
  return [...[...compilation.imports.values()].flatMap((other) => filesOf(other, seen)), compilation];
}

/** The program, or an InputError that shows each error in its source. */
export function compileOrThrow(text: string, options?: CompileOptions): Program {
  return programOrThrow(compile(text, options));
}

export function programOrThrow(compilation: Compilation, options?: RenderOptions): Program {
  if (!compilation.hasErrors) return compilation.program;
  // Whoever prints an error puts "error:" before it, so the first one here goes without.
  throw new InputError(
    renderDiagnostics(filesOf(compilation), ['error'], options)
      .replace(/^error: /, '')
      .trimEnd(),
  );
}

/** The block or sentence at an offset, or else the one before it, or else the first. */
export function statementAt({ statements }: Compilation, offset: number): Statement | undefined {
  const within = statements.find(({ node }) => contains(node, offset));
  return within ?? statements.findLast(({ node }) => node.start <= offset) ?? statements[0];
}
