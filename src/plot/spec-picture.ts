/** The picture of a sentence, waveform, scene or dataset, which `plot` writes and the editor previews. */
import { InputError } from '../compiler/errors.js';
import { printPulse } from '../compiler/print-pulse.js';
import type { Block, Scene, Waveform } from '../compiler/program.js';
import { Draws } from '../synth/draws.js';
import { Rendering } from '../synth/rendering.js';
import { slotsOf } from '../synth/train.js';
import { countOf, describeReceiver, showSnr, typesOf } from './captions.js';
import { type DatasetPictureOptions, datasetPicture } from './dataset-picture.js';
import type { Figure } from './figure.js';
import { glanceAtRendering } from './glance.js';
import { Layout, MOST_PANELS, MOST_SAMPLES } from './layout.js';
import { type Overview, OverviewBuilder } from './overview.js';
import { columnsFor, spectrogramPanel } from './spectrogram.js';
import { PULSE_VIEWS, type PulseView } from './views/names.js';
import { pulseViews } from './views/pulse.js';
import { receivedViews } from './views/received.js';

export interface SpecPictureOptions extends DatasetPictureOptions {
  /** Only these views of a waveform's pulse. */
  readonly views?: readonly PulseView[];
}

/** Each pulse up to the last one shown must be drawn, and this many take about half a second. */
const MOST_PULSES = 20_000;
const DIGITS = 6;

/** How many samples of a block can be reached within the bounds above. */
function reachOf(block: Waveform | Scene): number {
  // Without `clip`, full scale is the peak of all the samples, which must then all be made.
  let reach = block.frontEnd.bits !== undefined && block.frontEnd.clip === undefined ? MOST_SAMPLES : Infinity;
  const signals = block.kind === 'scene' ? block.signals : [block.signal];
  for (const signal of signals) {
    for (const slot of slotsOf(signal, new Draws([0]))) {
      const sample = Math.ceil(slot.untilS * block.receiver.sampleRateHz);
      if (sample > reach) break;
      if (slot.index * signals.length >= MOST_PULSES) reach = sample;
    }
  }
  return reach;
}

function render(block: Waveform | Scene, options: SpecPictureOptions): { rendering: Rendering; extent: string } {
  const maxSamples = reachOf(block);
  const rendering = new Rendering([block], { ...options, maxSamples });
  const isCut = rendering.sampleCount === maxSamples;
  return {
    rendering,
    extent: `${describeReceiver(rendering, rendering.sampleCount)}${isCut ? ' from the start' : ''}`,
  };
}

function overviewOf(rendering: Rendering, layout: Layout): Overview {
  const builder = new OverviewBuilder(rendering, columnsFor(layout.wide));
  for (const block of rendering.blocks()) builder.push(block);
  return builder.finish();
}

function receivedSpectrogram(rendering: Rendering, layout: Layout, title: string, note?: string): Figure {
  const timeS = [0, rendering.sampleCount / rendering.sampleRateHz] as const;
  const spectrogram =
    rendering.sampleCount <= MOST_SAMPLES
      ? overviewOf(rendering, layout).spectrogram
      : glanceAtRendering(rendering, timeS, columnsFor(layout.wide));
  return spectrogramPanel(spectrogram, { title, note, ...layout.wide });
}

/** The ideal pulse, below what the receiver gets if that is anything more. */
function waveformPicture(waveform: Waveform, options: SpecPictureOptions): Figure {
  const { views = PULSE_VIEWS } = options;
  const layout = new Layout(options.width, Math.min(3, views.length));
  const { rendering, extent } = render(waveform, options);
  const [first] = rendering.pulses();
  if (!first) throw new InputError('none of its pulses lies in the sampled band');
  const { train, channel } = waveform.signal;
  const isIdeal = !train && first.snrDb === undefined && Object.keys({ ...channel, ...waveform.frontEnd }).length === 0;
  const size = views.length === 1 ? { ...layout.panel, height: Math.round(layout.panel.width / 2) } : layout.panel;
  const rows = [layout.grid(pulseViews(first.pulse, views, size))];
  if (!isIdeal && !options.views)
    rows.unshift(receivedSpectrogram(rendering, layout, 'As received', showSnr(first.snrDb)));
  const sentence = printPulse(first.pulse, { digits: DIGITS });
  return layout.stack({ title: waveform.name ? `${waveform.name}: ${sentence}` : sentence, subtitle: extent }, rows);
}

function scenePicture(scene: Scene, options: SpecPictureOptions): Figure {
  const layout = new Layout(options.width, 2);
  const { rendering, extent } = render(scene, options);
  const rows =
    rendering.sampleCount <= MOST_SAMPLES
      ? receivedViews(overviewOf(rendering, layout), layout)
      : [receivedSpectrogram(rendering, layout, 'Spectrogram', 'sampled where the pulses are')];
  const gallery = new Layout(options.width);
  const panels = rendering.stages[0].emitters.slice(0, MOST_PANELS).flatMap((emitter) => {
    const [first] = emitter.pulses(0, Infinity);
    if (!first) return [];
    const title = emitter.signal.name ?? typesOf(first.pulse);
    return pulseViews(first.pulse, ['spectrogram'], { ...gallery.panel, title, note: showSnr(first.snrDb) });
  });
  if (panels.length > 0) rows.push(gallery.grid(panels));
  return layout.stack({ title: `scene ${scene.name}`, subtitle: extent }, rows);
}

/** One view of each sentence, by default its spectrogram. */
function sentencesPicture(sentences: readonly Waveform[], options: SpecPictureOptions): Figure {
  const { views = ['spectrogram'] } = options;
  const layout = new Layout(
    options.width,
    views.length > 1 ? Math.min(3, views.length) : Math.min(3, sentences.length),
  );
  const panels = sentences.slice(0, MOST_PANELS).flatMap((sentence, index) => {
    const [first] = new Rendering([sentence], { ...options, trial: index, maxSamples: reachOf(sentence) }).pulses();
    return pulseViews(first.pulse, views, { ...layout.panel, title: printPulse(first.pulse, { digits: 4 }), note: '' });
  });
  const title = countOf(Math.min(MOST_PANELS, sentences.length), sentences.length, 'pulse', 'pulses');
  return layout.stack({ title }, [layout.grid(panels)]);
}

/** Of one block, or of several sentences. The work is bounded, however many samples they stand for. */
export function specPicture(blocks: readonly Block[], options: SpecPictureOptions = {}): Figure {
  const [block] = blocks;
  if (block.kind === 'dataset') return datasetPicture(block, options);
  if (block.kind === 'scene') return scenePicture(block, options);
  const sentences = blocks.filter((each) => each.kind === 'waveform');
  return sentences.length === 1 ? waveformPicture(block, options) : sentencesPicture(sentences, options);
}
