/** The canonical form of a text. Line breaks, comments, digits and the choice of units are the writer's, and stay. */
import type { TokenType } from 'chevrotain';
import { TOKENS as T } from '../../../grammar/tokens.js';
import type { Syntax } from '../parse.js';
import { type Atom, atomsOf } from './atoms.js';
import { rewrite } from './rewrite.js';

type Kinds = ReadonlySet<TokenType | undefined>;

const INDENT = '  ';
const HUGS_BEFORE: Kinds = new Set([T.Unit, T.PerHop, T.Dots, T.Comma, T.CloseBracket]);
const HUGS_AFTER: Kinds = new Set([T.Dots, T.OpenBracket]);
const STARTS_OPTION: Kinds = new Set([T.Number, T.OpenBracket, T.Option, T.Modulation, T.Name]);
const ENDS_OPTION: Kinds = new Set([T.Number, T.Unit, T.PerHop, T.Log, T.CloseBracket, T.Option, T.Modulation, T.Name]);

/** In brackets, a comma parts each option from the next. Elsewhere one stays only between two values. */
function fixCommas(atoms: readonly Atom[]): void {
  let depth = 0;
  let previous: Atom | undefined;
  for (const [index, atom] of atoms.entries()) {
    if (atom.type === T.Comma && !STARTS_OPTION.has(atoms[index + 1].type)) atom.text = '';
    if (!atom.text) continue;
    if (previous && depth > 0 && STARTS_OPTION.has(atom.type) && ENDS_OPTION.has(previous.type)) previous.text += ',';
    depth += Number(atom.type === T.OpenBracket) - Number(atom.type === T.CloseBracket);
    previous = atom;
  }
}

class Writer {
  readonly lines: string[] = [];
  private line = '';
  private braces = 0;
  private brackets = 0;
  private previous: Atom | undefined;
  /** Line breaks that are owed before whatever comes next. */
  private breaks = 0;
  private mayLeaveBlank = false;

  write(atom: Atom): void {
    const indent = (): number => this.braces + this.brackets + Number(atom.continues ?? false);
    for (const { text, breaks } of atom.leading) {
      this.breaks = Math.max(this.breaks, breaks, 1);
      this.put(text, indent(), 0);
      this.breaks = 1;
    }
    this.breaks = Math.max(this.breaks, atom.spacing.breaks);
    if (atom.text) this.putToken(atom, indent);
    if (atom.trailing) {
      this.put(atom.trailing.text, indent(), Math.max(1, atom.trailing.gap));
      this.breaks = 1;
    }
  }

  end(): void {
    if (this.line) this.lines.push(this.line);
    this.line = '';
  }

  private putToken(atom: Atom, indent: () => number): void {
    if (atom.type === T.CloseBrace) [this.braces, this.mayLeaveBlank] = [this.braces - 1, false];
    if (atom.type === T.CloseBracket) this.brackets--;
    const joinsName = atom.type === T.OpenBrace && atom.leading.length === 0 && !this.previous?.trailing;
    const gap = this.gapBefore(atom);
    if (joinsName) this.breaks = 0;
    this.put(atom.text, indent(), gap);
    if (atom.type === T.OpenBrace) [this.braces, this.mayLeaveBlank] = [this.braces + 1, false];
    if (atom.type === T.OpenBracket) this.brackets++;
    this.previous = atom;
  }

  /** Braces may be lined up, and a block's settings may be set apart by a second space. */
  private gapBefore({ type, spacing }: Atom): number {
    if (HUGS_BEFORE.has(type) || HUGS_AFTER.has(this.previous?.type)) return 0;
    if (type === T.OpenBrace && this.breaks === 0 && this.braces > 0) return Math.max(1, spacing.gap);
    return type === T.Setting && this.braces > 0 && spacing.gap > 1 && this.previous?.type !== T.OpenBrace ? 2 : 1;
  }

  private put(text: string, indent: number, gap: number): void {
    if (this.breaks > 0) this.end();
    if (this.breaks > 1 && this.mayLeaveBlank) this.lines.push('');
    this.line += (this.line ? ' '.repeat(gap) : INDENT.repeat(indent)) + text;
    this.breaks = 0;
    this.mayLeaveBlank = true;
  }
}

/** Undefined if the text has syntax errors, since what could not be read would be lost. */
export function format(syntax: Syntax): string | undefined {
  if (syntax.syntaxErrors.length > 0) return undefined;
  const atoms = atomsOf(syntax);
  rewrite(atoms, syntax.items);
  fixCommas(atoms);
  const writer = new Writer();
  for (const atom of atoms) writer.write(atom);
  writer.end();
  const ending = /^[^\n]*\r\n/.test(syntax.text) ? '\r\n' : '\n';
  return writer.lines.map((line) => line + ending).join('');
}
