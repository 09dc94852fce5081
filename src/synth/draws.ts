/**
 * Drawing values from ranges and choices. Each value has its own random stream, named by what it is for. So any pulse
 * of a train can be drawn without those before it, and adding a setting to a spec changes no other value.
 */
import type { Choice, Distribution, Per, Range } from '../compiler/program.js';
import { Random } from '../dsp/random.js';

/** FNV-1a. */
function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

/** Drops the rounding error of a sum of decimals, so that 1 µs plus a step of 0.1 µs prints as 1.1. */
export function tidy(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(14));
}

function drawFromRange(range: Range, random: Random, codeLength: number): number {
  const low = range.lowPerHop ? range.low / codeLength : range.low;
  const high = range.highPerHop ? range.high / codeLength : range.high;
  const { step } = range;
  if (!step) return range.log ? random.logUniform(low, high) : random.uniform(low, high);
  const lastStep = Math.floor((high - low) / step + 1e-6);
  const steps = range.log
    ? Math.min(lastStep, Math.round((random.logUniform(low, high) - low) / step))
    : random.integer(0, lastStep);
  // A grid that crosses zero must land on it, not on a rounding error beside it.
  return Math.abs(low + steps * step) < step * 1e-9 ? 0 : tidy(low + steps * step);
}

/** `codeLength` is the N of a range such as `0.5..20/N`. */
export function drawFrom(distribution: Distribution, random: Random, codeLength = 1): number {
  if (typeof distribution === 'number') return distribution;
  if (distribution.kind === 'range') return drawFromRange(distribution, random, codeLength);
  return drawFrom(random.pick(distribution.options), random, codeLength);
}

export class Draws {
  private readonly root: Random;

  /** Each list of keys, such as a seed and an example's index, names its own draws. */
  constructor(
    keys: readonly number[] | Random,
    private readonly pulse = 0,
    private readonly burst = 0,
  ) {
    this.root = keys instanceof Random ? keys : new Random(...keys);
  }

  /** The draws of one of several things of a kind, such as the emitters of a scene. */
  within(kind: string, index = 0): Draws {
    return new Draws(this.stream(kind, index), this.pulse, this.burst);
  }

  /** The same draws, except for the values that are drawn per pulse or per burst. */
  atPulse(pulse: number, burst: number): Draws {
    return new Draws(this.root, pulse, burst);
  }

  /** Stream number `index` of a name. It starts afresh at each call. */
  stream(name: string, index = 0): Random {
    return this.root.branch(hashOf(name), index);
  }

  streamPer(name: string, per: Per | undefined): Random {
    return this.stream(name, per ? this[per] : 0);
  }

  value(name: string, distribution: Distribution, codeLength?: number): number {
    if (typeof distribution === 'number') return distribution;
    return drawFrom(distribution, this.streamPer(name, distribution.per), codeLength);
  }

  pick<Option>(name: string, { options, per }: Choice<Option>): Option {
    return options.length === 1 ? options[0] : this.streamPer(name, per).pick(options);
  }

  /** A value for each of the named settings that is present. */
  values<Name extends string>(
    names: readonly Name[],
    settings: Partial<Record<Name, Distribution>>,
  ): Partial<Record<Name, number>> {
    const drawn: Partial<Record<Name, number>> = {};
    for (const name of names) {
      const distribution = settings[name];
      if (distribution !== undefined) drawn[name] = this.value(name, distribution);
    }
    return drawn;
  }

  /** Whether something that is there with this probability is there. */
  happens(chance = 1): boolean {
    return chance === 1 || this.stream('chance').uniform() < chance;
  }
}
