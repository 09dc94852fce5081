/** Which of a file's sentences or blocks a command works on. */
import { listed } from '../../grammar/diagnostic.js';
import { bandOfSignal, unionOf } from './bounds.js';
import { InputError, UsageError } from './errors.js';
import type { Block, Dataset, Program, Scene, Waveform } from './program.js';
import { holdsBand, tuneToFit } from './tuning.js';

const MOST_NAMES_LISTED = 20;

/** Scenes come first, since the waveforms beside one are there to be emitted. */
export function defaultKind(kinds: readonly Block['kind'][]): Block['kind'] | undefined {
  return (['scene', 'waveform', 'dataset'] as const).find((kind) => kinds.includes(kind));
}

function namesOf(blocks: readonly Block[]): string {
  const names = blocks.slice(0, MOST_NAMES_LISTED).map(({ name }) => name ?? '');
  return listed(blocks.length > names.length ? [...names, 'others'] : names, 'and');
}

function named({ blocks }: Program, name: string): Block {
  const block = blocks.find((candidate) => candidate.name === name);
  if (block) return block;
  throw new InputError(`no block is called ${name}; the spec has ${blocks.length ? namesOf(blocks) : 'none'}`);
}

function onlyOf<Kind extends Block>(blocks: readonly Kind[]): Kind {
  if (blocks.length === 1) return blocks[0];
  throw new UsageError(`the spec has ${blocks.length} ${blocks[0].kind}s, ${namesOf(blocks)}: pick one with --name`);
}

/** Waveforms that are laid one after another must be sampled alike. */
function onOneReceiver(waveforms: readonly Waveform[]): readonly Waveform[] {
  if (waveforms.length === 1) return waveforms;
  const band = unionOf(waveforms.map(({ signal, frontEnd }) => bandOfSignal(signal, frontEnd.offset)));
  const stated = waveforms.map(({ receiver }) => receiver).filter((receiver) => receiver.stated);
  const fastest = waveforms.reduce((most, { receiver }) => Math.max(most, receiver.sampleRateHz), 0);
  const receiver = stated[0] ?? tuneToFit(band, fastest);
  const isShared = stated.every(
    (other) => other.sampleRateHz === receiver.sampleRateHz && other.centerHz === receiver.centerHz,
  );
  const suitsTheRest =
    stated.length === waveforms.length || (holdsBand(receiver, band) && receiver.sampleRateHz >= fastest);
  if (isShared && suitsTheRest) return waveforms.map((waveform) => ({ ...waveform, receiver }));
  throw new InputError(
    'these waveforms have different receivers: give --fs and --center for all, or pick one with --name',
  );
}

/**
 * The block of that name. Without a name: the file's sentences, or else its one scene, its waveforms, or its one
 * dataset. Where there are several, they are all waveforms, and share one receiver.
 */
export function selectBlocks(program: Program, name?: string): readonly Block[] {
  if (name !== undefined) return [named(program, name)];
  if (program.sentences.length > 0) return onOneReceiver(program.sentences);
  const kind = defaultKind(program.blocks.map((block) => block.kind));
  if (!kind) throw new InputError('the spec is empty: it needs a sentence, such as "FM LFM cf 20 B 5"');
  const blocks = program.blocks.filter((block) => block.kind === kind);
  return kind === 'waveform' ? onOneReceiver(blocks as Waveform[]) : [onlyOf(blocks)];
}

/** As `selectBlocks`, for what can be rendered as one run of samples: a dataset is refused. */
export function selectPlayable(program: Program, name?: string): readonly (Waveform | Scene)[] {
  return selectBlocks(program, name).map((block) => {
    if (block.kind !== 'dataset') return block;
    throw new InputError(`${block.name} is a dataset: build it with sig2text dataset, or score it with sig2text eval`);
  });
}

export function selectDataset(program: Program, name?: string): Dataset {
  const blocks = name === undefined ? program.blocks : [named(program, name)];
  const datasets = blocks.filter((block) => block.kind === 'dataset');
  if (datasets.length > 0) return onlyOf(datasets);
  throw new InputError(
    name === undefined ? 'the spec has no dataset block' : `${name} is a ${blocks[0].kind}, not a dataset`,
  );
}
