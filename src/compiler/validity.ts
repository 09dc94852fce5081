/** Which values name a real waveform. The checker adds words and places to these same rules. */
import { type CodeKind, type ModulationName, modulationOf, type ValueRule } from '../../grammar/catalogue.js';
import { isCostas } from '../../grammar/codes.js';
import { PARAMETERS, type ScalarName } from '../../grammar/parameters.js';
import { LIMITS } from './limits.js';
import { layersOf, type Part, type Pulse, slotCount, valuesOf } from './pulse.js';

/** Rounding must not turn a chip of exactly one sample, or a band that touches its edge, into an error. */
export const ROUNDING_SLACK = 1e-12;

const LARGEST = {
  frequency: LIMITS.frequencyHz,
  time: LIMITS.timeS,
  integer: LIMITS.slots,
  angle: 1e6,
  number: 1e6,
} as const;

export function ruleOf(type: ModulationName, name: ScalarName): ValueRule {
  return modulationOf(type).rules?.[name] ?? {};
}

export function isSigned(name: ScalarName): boolean {
  return name === 'cf' || name === 'phase';
}

export function largestValue(name: ScalarName): number {
  return LARGEST[PARAMETERS[name].kind];
}

export function isValidValue(type: ModulationName, name: ScalarName, value: number): boolean {
  if (!(Math.abs(value) <= largestValue(name))) return false;
  if (isSigned(name)) return true;
  if (value <= 0 || (PARAMETERS[name].kind === 'integer' && !Number.isInteger(value))) return false;
  const { min = 0, below = Infinity, even, oneOf } = ruleOf(type, name);
  return value >= min && value < below && !(even && value % 2 !== 0) && (oneOf?.includes(value) ?? true);
}

export function longestCode(kind: CodeKind): number {
  return kind === 'costas' ? LIMITS.costasLength : LIMITS.codeLength;
}

/** The least and most that a number in a code may be. */
export function codeBounds(kind: CodeKind, length: number, states: number): readonly [number, number] {
  if (kind === 'costas') return [1, length];
  if (kind === 'steps') return [1, LIMITS.slots];
  return [0, kind === 'bits' ? 1 : states - 1];
}

export function isValidCode(kind: CodeKind, code: readonly number[], states = 2): boolean {
  if (code.length === 0 || code.length > longestCode(kind)) return false;
  const [least, most] = codeBounds(kind, code.length, states);
  if (!code.every((entry) => Number.isInteger(entry) && entry >= least && entry <= most)) return false;
  return kind !== 'costas' || isCostas(code);
}

function isValidPart(part: Part): boolean {
  const { parameters, code = 'steps' } = modulationOf(part.type);
  const values = valuesOf(part);
  const hasValidValues = parameters.every((name) =>
    name === 'Code'
      ? isValidCode(code, part.Code ?? [], part.phasestate_num)
      : isValidValue(part.type, name, values[name]),
  );
  return hasValidValues && isValidValue(part.type, 'cf', part.cf) && slotCount(part) <= LIMITS.slots;
}

/** The length of the pulse's shortest chip, hop or segment. */
export function shortestSlotS(pulse: Pulse): number {
  const lengths = layersOf(pulse.parts).flatMap((layer) =>
    layer.map((part) => pulse.pw / layer.length / slotCount(part)),
  );
  return Math.min(...lengths);
}

/** Whether the checker accepts the pulse's sentence. Given a rate, no chip may be shorter than a sample. */
export function isValidPulse(pulse: Pulse, sampleRateHz?: number): boolean {
  const { parts, pw } = pulse;
  if (!(pw > 0 && pw <= LIMITS.timeS) || parts.length === 0 || parts.length > LIMITS.parts) return false;
  if (!parts.every(isValidPart)) return false;
  return sampleRateHz === undefined || shortestSlotS(pulse) * sampleRateHz >= 1 - ROUNDING_SLACK;
}
