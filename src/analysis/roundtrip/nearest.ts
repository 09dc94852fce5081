/** Of all that a spec allows, what is closest to a measurement. */
import { modulationOf } from '../../../grammar/catalogue.js';
import { boundsOf, choiceOf } from '../../compiler/bounds.js';
import type { CodeDistribution, Distribution, PartTemplate, PulseTemplate } from '../../compiler/program.js';
import type { Part, Pulse } from '../../compiler/pulse.js';
import { nearTwinOf, scalarNamesOf } from '../scoring/twins.js';

function closest<Item>(items: readonly Item[], distance: (item: Item) => number): Item {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best));
}

/** `hops` divides the ends that are written `/N`. With nothing measured, it is the least that is allowed. */
export function nearestValue(allowed: Distribution, measured: number | undefined, hops = 1): number {
  const [low, high] = boundsOf(allowed, hops);
  if (measured === undefined || typeof allowed === 'number') return low;
  if (allowed.kind === 'choice') {
    const options = allowed.options.map((option) => nearestValue(option, measured, hops));
    return closest(options, (value) => Math.abs(value - measured));
  }
  const within = Math.max(low, Math.min(high, measured));
  return allowed.step ? low + allowed.step * Math.round((within - low) / allowed.step) : within;
}

function nearestCode(allowed: CodeDistribution, measured: readonly number[] = []): readonly number[] {
  if (allowed.kind === 'choice') {
    return closest(
      allowed.options,
      (code) =>
        code.filter((value, index) => value !== measured[index]).length + Math.abs(code.length - measured.length),
    );
  }
  // Any code of a length that is allowed will do. One of another length is cut or filled out, and so differs.
  return Array.from({ length: nearestValue(allowed.length, measured.length) }, (_, index) => measured[index] ?? 1);
}

function nearestPart(options: readonly PartTemplate[], measured: Part | undefined, earlierCf: number): Part {
  const hopsAlike = (type: Part['type']): boolean =>
    [type, measured?.type].every((one) => one === 'Step' || one === 'Costas');
  const template =
    options.find(({ type }) => type === measured?.type) ??
    options.find(({ type }) => hopsAlike(type) || (measured && type === nearTwinOf(measured)?.type)) ??
    options[0];
  const Code = template.Code && nearestCode(template.Code, measured?.Code);
  // The mirror of a random code is another such code.
  const isFree = template.Code?.kind === 'random';
  const sweep =
    measured && (isFree || template.sweep.options.includes(measured.sweep))
      ? measured.sweep
      : template.sweep.options[0];
  const part = { type: template.type, cf: earlierCf, sweep, ...(Code && { Code }) };
  const values = scalarNamesOf(part).map((name) => [
    name,
    nearestValue(template[name] ?? earlierCf, measured?.[name], Code?.length),
  ]);
  return { ...part, ...Object.fromEntries(values) };
}

export function nearestPulse(template: PulseTemplate, measured: Pulse): Pulse {
  const unused = [...measured.parts];
  const parts: Part[] = [];
  for (const { options } of template.parts) {
    const { family } = modulationOf(options[0].type);
    const index = unused.findIndex(({ type }) => modulationOf(type).family === family);
    const [partner] = index < 0 ? [undefined] : unused.splice(index, 1);
    parts.push(nearestPart(options, partner ?? measured.parts[0], parts.at(-1)?.cf ?? 0));
  }
  return { parts, pw: nearestValue(template.pw, measured.pw) };
}

/** The template that allows only this pulse. */
export function templateOf({ parts, pw }: Pulse): PulseTemplate {
  const fixed = ({ Code, sweep, ...values }: Part): PartTemplate => ({
    ...values,
    sweep: choiceOf(sweep),
    Code: Code && choiceOf(Code),
  });
  return { parts: parts.map((part) => choiceOf(fixed(part))), pw };
}
