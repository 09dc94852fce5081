/** The sample rate that a column of times implies. */
import { InputError } from '../../compiler/errors.js';

/** The plainest rate, or the inverse of the plainest interval, within a relative uncertainty of the measured one. */
export function roundRate(rateHz: number, uncertainty: number): number {
  const isClose = (candidate: number): boolean => Math.abs(candidate / rateHz - 1) <= uncertainty;
  for (let digits = 1; digits < 12; digits++) {
    const ofInterval = Number((1 / Number((1 / rateHz).toPrecision(digits))).toPrecision(15));
    const plain = [Number(rateHz.toPrecision(digits)), ofInterval].find(isClose);
    if (plain) return plain;
  }
  return rateHz;
}

/** Follows the times row by row, in constant memory. */
export class TimeColumn {
  private count = 0;
  private first = 0;
  private last = 0;
  private shortest = { step: Infinity, line: 0 };
  private longest = { step: -Infinity, line: 0 };

  add(time: number, line: number): void {
    const step = time - this.last;
    if (this.count++ === 0) this.first = time;
    else {
      if (step < this.shortest.step) this.shortest = { step, line };
      if (step > this.longest.step) this.longest = { step, line };
    }
    this.last = time;
  }

  /** Whether it only numbers the rows. */
  get isIndex(): boolean {
    return this.shortest.step === 1 && this.longest.step === 1;
  }

  /** Throws if the times are not evenly spaced, but for rounding. */
  rateHz(unitS: number): number {
    const { shortest, longest } = this;
    const span = this.last - this.first;
    const mean = span / (this.count - 1);
    const mend = 'To read its rows as evenly spaced, give --fs';
    if (shortest.step < 0) throw new InputError(`its time runs backwards on line ${shortest.line}. ${mend}`);
    // Times printed with too few digits repeat and then jump, which is no gap.
    const isCoarse = shortest.step === 0 && longest.step < span / 20;
    if (!(span > 0) || (longest.step > 1.5 * mean && !isCoarse)) {
      throw new InputError(`its times are not evenly spaced, as on line ${longest.line}. ${mend}`);
    }
    return roundRate(1 / (mean * unitS), (longest.step - shortest.step) / span + 1e-12);
  }
}
