/** The public API. docs/library.md says how the pieces fit together. */
import type { train as loadedTrain } from './dataset/training/train.js';
import type { trainDetector as loadedTrainDetector } from './dataset/training/train-detector.js';
import type { startManager as loadedStartManager } from './monitor/manager/manager.js';

// The language
export { CATALOGUE, type ModulationName } from '../grammar/catalogue.js';
export type { Diagnostic } from '../grammar/diagnostic.js';
// Samples to sentences
export { type Emitter, findEmitters } from './analysis/emitters/emitters.js';
export { folderSetOf, sweepOf } from './analysis/evaluation/cases.js';
export { type EvaluateOptions, evaluate } from './analysis/evaluation/evaluate.js';
export { evaluationPage } from './analysis/evaluation/report.js';
export type { Evaluation } from './analysis/evaluation/result.js';
export { cramerRaoBound } from './analysis/fit/bound.js';
export { type FoundPulse, type ParseOptions, parseCapture, parseRecording } from './analysis/parse.js';
export { type FilesOptions, parseFiles } from './analysis/parse-files.js';
export type { Alternative, MeasuredPart, PulseReport } from './analysis/report.js';
export { holdAgainst } from './analysis/roundtrip/hold.js';
export { roundtrip } from './analysis/roundtrip/roundtrip.js';
export { type Comparison, comparePulses } from './analysis/scoring/compare.js';
export { areTwins } from './analysis/scoring/twins.js';
export { fixedPulseOf } from './compiler/bounds.js';
export { type Compilation, type CompileOptions, compile, compileOrThrow } from './compiler/compile.js';
export { InputError, UsageError } from './compiler/errors.js';
export { format } from './compiler/format/format.js';
export { printPulse } from './compiler/print-pulse.js';
export type { Block, Dataset, Program, Scene, Waveform } from './compiler/program.js';
export { bandOf, type Part, type Pulse } from './compiler/pulse.js';
export { renderDiagnostics } from './compiler/render-diagnostics.js';
export { selectBlocks, selectDataset, selectPlayable } from './compiler/select.js';
export { isValidPulse } from './compiler/validity.js';
// Sentences to samples
export { type BuildOptions, buildDataset, mergeDataset } from './dataset/build.js';
export { writeTrials } from './dataset/trials.js';
export type { Capture, Iq, Receiver } from './dsp/iq.js';
export { loadBackgrounds } from './io/backgrounds.js';
export { capturePicture } from './io/capture-picture.js';
export { DatasetFolder } from './io/dataset-folder.js';
export { type Label, labelOf } from './io/dataset-label.js';
// Files and pictures
export { openCaptureFile, openRecordings, readCapture } from './io/open.js';
export { writePicture } from './io/picture.js';
export type { ReadOptions, Recording } from './io/recording.js';
export { loadSpec, type Spec } from './io/spec.js';
export { type WriteOptions, writeCapture } from './io/write.js';
export { type SynthOptions, synthesiseToFile } from './io/write-rendering.js';
export { type Detection, type Detector, loadDetector } from './model/detector/detector.js';
export { loadProposer, type Proposer } from './model/proposer.js';
export { type ChunkReport, detectInFiles } from './monitor/detect.js';
export { type Figure, toSvg } from './plot/figure.js';
export { specPicture } from './plot/spec-picture.js';
export { drawExample, type Example, type ExampleOptions } from './synth/example.js';
export { synthesisePulse } from './synth/pulse.js';
export { type RenderedPulse, Rendering, type RenderOptions } from './synth/rendering.js';

// Training and the monitor load on their first call, so that a program which only parses does not wait for them.
export const train: typeof loadedTrain = async (...args) =>
  (await import('./dataset/training/train.js')).train(...args);

export const trainDetector: typeof loadedTrainDetector = async (...args) =>
  (await import('./dataset/training/train-detector.js')).trainDetector(...args);

export const startManager: typeof loadedStartManager = async (...args) =>
  (await import('./monitor/manager/manager.js')).startManager(...args);
