/**
 * Which class and split an example belongs to. Both follow from its index alone, so a longer dataset starts with the
 * shorter one, and every run of examples is as balanced as it can be.
 */
import type { Dataset } from '../compiler/program.js';

/** Weights that no cycle this long can hold exactly are rounded to it. */
const LONGEST_CYCLE = 100_000;

/** A repeating order in which each option comes as often as its weight says, evenly spread. */
class Rota {
  private readonly turnsEach: readonly number[];
  private readonly cycle: readonly { readonly option: number; readonly turn: number }[];

  constructor(weights: readonly number[]) {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const fits = (weight: number, length: number): boolean => {
      const turns = (weight * length) / total;
      return Math.abs(turns - Math.round(turns)) <= 1e-9 * turns;
    };
    let length = 1;
    while (length < LONGEST_CYCLE && !weights.every((weight) => fits(weight, length))) length++;
    this.turnsEach = weights.map((weight) => (weight > 0 ? Math.max(1, Math.round((weight * length) / total)) : 0));
    this.cycle = this.turnsEach
      .flatMap((turns, option) =>
        Array.from({ length: turns }, (_, turn) => ({ option, turn, due: (turn + 0.5) / turns })),
      )
      .sort((a, b) => a.due - b.due);
  }

  /** The option at a position, and how many turns that option has had before it. */
  at(position: number): { readonly option: number; readonly turn: number } {
    const { option, turn } = this.cycle[position % this.cycle.length];
    return { option, turn: Math.floor(position / this.cycle.length) * this.turnsEach[option] + turn };
  }

  positionOf(option: number, turn: number): number {
    const turns = this.turnsEach[option];
    const inCycle = this.cycle.findIndex((entry) => entry.option === option && entry.turn === turn % turns);
    return Math.floor(turn / turns) * this.cycle.length + inCycle;
  }

  /** How many of the first `count` positions each option has. */
  tally(count: number): number[] {
    const counts = this.turnsEach.map((turns) => turns * Math.floor(count / this.cycle.length));
    for (const { option } of this.cycle.slice(0, count % this.cycle.length)) counts[option]++;
    return counts;
  }
}

const rotas = new WeakMap<object, Rota>();

function rotaOf<Option>(options: readonly Option[], weightOf: (option: Option) => number): Rota {
  const rota = rotas.get(options) ?? new Rota(options.map(weightOf));
  rotas.set(options, rota);
  return rota;
}

const classRota = ({ classes }: Dataset): Rota => rotaOf(classes, ({ weight }) => weight);
const splitRota = ({ splits }: Dataset): Rota => rotaOf(splits, ({ share }) => share);

/** Each class is split in the stated shares by itself. */
export function placeOf(dataset: Dataset, index: number): { readonly classIndex: number; readonly split?: string } {
  const { splits } = dataset;
  const { option, turn } = classRota(dataset).at(index);
  if (splits.length === 0) return { classIndex: option };
  return { classIndex: option, split: splits[splitRota(dataset).at(turn).option].name };
}

/** The index of a class's example number `turn`, from 0. */
export function indexOfTurn(dataset: Dataset, classIndex: number, turn: number): number {
  return classRota(dataset).positionOf(classIndex, turn);
}

/** The exact number of examples in each class and in each split. */
export function tallyOf(dataset: Dataset): { readonly classes: number[]; readonly splits: number[] } {
  const classes = classRota(dataset).tally(dataset.count);
  const perClass = dataset.splits.length > 0 ? classes.map((count) => splitRota(dataset).tally(count)) : [];
  return {
    classes,
    splits: dataset.splits.map((_, split) => perClass.reduce((sum, counts) => sum + counts[split], 0)),
  };
}
