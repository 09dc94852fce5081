/** From a pulse's template to one pulse with every value settled. */
import { type CodeKind, modulationOf } from '../../grammar/catalogue.js';
import { costasCodes } from '../../grammar/costas.js';
import type { ScalarName } from '../../grammar/parameters.js';
import type { CodeDistribution, PartTemplate, PulseTemplate } from '../compiler/program.js';
import type { Part, Pulse } from '../compiler/pulse.js';
import type { Random } from '../dsp/random.js';
import { type Draws, drawFrom } from './draws.js';

function randomCode(kind: CodeKind, length: number, states: number, random: Random): readonly number[] {
  if (kind === 'costas') return random.pick(costasCodes(length));
  if (kind === 'steps') return random.shuffled(Array.from({ length }, (_, index) => index + 1));
  return Array.from({ length }, () => random.integer(0, states - 1));
}

function drawCode(
  name: string,
  code: CodeDistribution,
  kind: CodeKind,
  states: number,
  draws: Draws,
): readonly number[] {
  if (code.kind === 'choice') return draws.pick(name, code);
  const random = draws.streamPer(name, code.per);
  return randomCode(kind, drawFrom(code.length, random), states, random);
}

function drawPart(template: PartTemplate, prefix: string, previousCf: number, draws: Draws): Part {
  const { parameters, code: codeKind } = modulationOf(template.type);
  const scalar = (name: ScalarName, codeLength?: number): number =>
    draws.value(prefix + name, template[name] ?? previousCf, codeLength);
  // The code comes first, since its length may bound the other values.
  const states = template.phasestate_num === undefined ? 2 : scalar('phasestate_num');
  const Code = template.Code && codeKind && drawCode(`${prefix}Code`, template.Code, codeKind, states, draws);
  const values: Record<string, number | readonly number[] | undefined> = {};
  for (const name of parameters) values[name] = name === 'Code' ? Code : scalar(name, Code?.length);
  return {
    type: template.type,
    cf: scalar('cf', Code?.length),
    ...values,
    sweep: draws.pick(`${prefix}sweep`, template.sweep),
  };
}

export function drawPulseWidth(template: PulseTemplate, draws: Draws): number {
  return draws.value('pw', template.pw);
}

/** `shiftHz` moves every part's carrier. */
export function drawPulse(template: PulseTemplate, draws: Draws, shiftHz = 0): Pulse {
  const parts: Part[] = [];
  for (const [index, choice] of template.parts.entries()) {
    const prefix = `${index}.`;
    parts.push(drawPart(draws.pick(`${prefix}type`, choice), prefix, parts.at(-1)?.cf ?? 0, draws));
  }
  return {
    parts: shiftHz === 0 ? parts : parts.map((part) => ({ ...part, cf: part.cf + shiftHz })),
    pw: drawPulseWidth(template, draws),
  };
}
