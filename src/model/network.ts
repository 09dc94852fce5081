/** A trained Sig2text network, ready to decode. It needs ONNX Runtime only. */
import { type Vocabulary, vocabularySize } from '../compiler/backward/vocabulary.js';
import { InputError } from '../compiler/errors.js';
import { graphPath, type ModelDescription, type ModelRecord, modelFolder, RECORD_FILE, readRecord } from './folder.js';
import type { FrontEnd } from './front-end.js';
import { type Architecture, HIDDEN_SCORE, imageSize, packedShape } from './networks/architecture.js';
import { type OpenGraph, openGraph } from './runtime.js';

export interface NetworkDescription extends ModelDescription {
  readonly kind: 'sig2text';
  readonly architecture: Architecture;
  readonly vocabulary: Vocabulary;
  readonly frontEnd: FrontEnd;
}

/** The sentences under way for one picture. */
export class Decoding {
  private readonly cache: Float32Array;
  /** For each beam, the cache slots of the tokens that it has chosen. */
  private ancestors: readonly (readonly number[])[] = [];
  private stepsDone = 0;

  constructor(
    private readonly decoder: OpenGraph,
    private readonly architecture: Architecture,
    private readonly memory: Float32Array,
  ) {
    const { decoderLayers, width, steps, beams } = architecture;
    this.cache = new Float32Array(2 * decoderLayers * width * (steps - 1) * beams);
  }

  /**
   * Extends beam `parents[i]` of the last step with `tokens[i]` and `cues[i]`; the first step has no parents. Gives the
   * next token's log-probabilities, [beams, vocabulary]. With fewer tokens than beams, the last rows mean nothing.
   */
  async step(tokens: ArrayLike<number>, cues: ArrayLike<number>, parents: ArrayLike<number>): Promise<Float32Array> {
    const { beams, steps } = this.architecture;
    if (this.stepsDone >= steps || tokens.length > beams) {
      throw new RangeError(`This network decodes at most ${beams} beams for ${steps} steps`);
    }
    const choices = new Int32Array(3 * beams).fill(this.stepsDone, 2 * beams);
    choices.set(tokens);
    choices.set(cues, beams);

    // The graph puts this step's own keys after those of the cache.
    const cacheSlots = (steps - 1) * beams;
    const mask = new Float32Array(beams * steps * beams).fill(HIDDEN_SCORE);
    const ancestors: number[][] = [];
    for (let beam = 0; beam < tokens.length; beam++) {
      const earlier = this.stepsDone === 0 ? [] : this.ancestors[parents[beam]];
      for (const slot of earlier) mask[beam * steps * beams + slot] = 0;
      mask[beam * steps * beams + cacheSlots + beam] = 0;
      ancestors.push([...earlier, this.stepsDone * beams + beam]);
    }

    const { logProbabilities, added } = await this.decoder.run({
      choices,
      mask,
      memory: this.memory,
      cache: this.cache,
    });
    if (this.stepsDone < steps - 1) this.append(added);
    this.ancestors = ancestors;
    this.stepsDone++;
    return logProbabilities;
  }

  /** Both arrays hold one run of slots for each head's keys and values, in each layer. */
  private append(added: Float32Array): void {
    const { beams, steps, width, heads } = this.architecture;
    const length = (beams * width) / heads;
    for (let run = 0; run * length < added.length; run++) {
      this.cache.set(added.subarray(run * length, (run + 1) * length), (run * (steps - 1) + this.stepsDone) * length);
    }
  }
}

export interface Network {
  readonly record: ModelRecord & NetworkDescription;
  encode(image: Float32Array, context: Float32Array): Promise<Decoding>;
}

/** Names what model.json says that the graphs contradict, as when the files come from two models. */
function mismatchOf(record: NetworkDescription, encoder: OpenGraph, decoder: OpenGraph): string | undefined {
  const { architecture, vocabulary, frontEnd } = record;
  const { beams, steps } = architecture;
  const pairs = {
    vocabulary: [vocabularySize(vocabulary), decoder.shapes.logProbabilities?.[1]],
    'front end': [imageSize(frontEnd), encoder.shapes.image?.[1]],
    architecture: [packedShape(architecture, (steps - 1) * beams), decoder.shapes.cache],
    "encoder's output": [encoder.shapes.memory, decoder.shapes.memory],
  };
  const [name, sizes] = Object.entries(pairs).find(([, [stated, found]]) => `${stated}` !== `${found}`) ?? [];
  return sizes && `its ${name} has size ${sizes[0]}, where its network has ${sizes[1]}`;
}

/** From a model folder, or the name of a shipped one. */
export async function loadNetwork(nameOrPath: string): Promise<Network> {
  const folder = modelFolder(nameOrPath);
  const record = await readRecord<NetworkDescription>(folder, ['sig2text']);
  const missing = (['vocabulary', 'frontEnd', 'architecture'] as const).find((key) => !record[key]);
  if (missing) throw new InputError(`the ${RECORD_FILE} in ${folder} has no ${missing}`);
  const encoder = await openGraph(graphPath(folder, 'encoder'));
  const decoder = await openGraph(graphPath(folder, 'decoder'));
  const mismatch = mismatchOf(record, encoder, decoder);
  if (mismatch) throw new InputError(`the files in ${folder} are not of one model: ${mismatch}`);
  return {
    record,
    async encode(image, context) {
      const { memory } = await encoder.run({ image, context });
      return new Decoding(decoder, record.architecture, memory);
    },
  };
}
