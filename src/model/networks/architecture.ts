/** The sizes and choices that make one network of the Sig2text family. A model folder records them. */

/** One STFT magnitude image, time-major. */
export interface ViewSize {
  readonly frames: number;
  readonly bins: number;
}

export interface EncoderArchitecture {
  /** The views lie one after another in the `image` input. */
  readonly views: readonly ViewSize[];
  readonly contextSize: number;
  /** Overlapping convolutions of every view, or the paper's plain patches. */
  readonly stem: { readonly channels: number } | { readonly patch: ViewSize };
  readonly width: number;
  readonly heads: number;
  readonly feedForward: number;
  readonly encoderLayers: number;
  /** Where a block normalises: before its work, or after its residual sum as in the paper. */
  readonly norm: 'before' | 'after';
}

export interface Architecture extends EncoderArchitecture {
  readonly decoderLayers: number;
  /** Whether the tokens' embedding is added again ahead of each later decoder layer, as in the paper. */
  readonly embeddingResidual: boolean;
  readonly vocabularySize: number;
  /** The most choices in a sentence. */
  readonly steps: number;
  /** How many sentences the exported decoder extends at once. */
  readonly beams: number;
}

/** The convolutional stem brings each view to a square grid of this side, then merges its cells two by two. */
export const STEM_GRID = 16;

export function imageSize({ views }: Pick<EncoderArchitecture, 'views'>): number {
  return views.reduce((sum, view) => sum + view.frames * view.bins, 0);
}

export function imageTokenCount(architecture: EncoderArchitecture): number {
  const { stem } = architecture;
  return 'patch' in stem ? imageSize(architecture) / (stem.patch.frames * stem.patch.bins) : (STEM_GRID / 2) ** 2;
}

/** Of the keys and values of this many sources for every decoder layer, as the exported graphs pass them. */
export function packedShape({ decoderLayers, heads, width }: Architecture, sources: number): number[] {
  return [2 * decoderLayers, heads, sources, width / heads];
}

/** Added to an attention score, it leaves no probability. */
export const HIDDEN_SCORE = -1e9;
