/** Tuning to a band and resampling it, by cutting it out of a spectrum. */
import { fftSize, inverseFft } from './fft.js';
import { type Iq, sampleCount } from './iq.js';

export interface Zoomed {
  /** They span the whole padded transform. Sample m lies at the original's sample `m / rate`. */
  readonly samples: Iq;
  /** The frequency that now lies at 0, in cycles per original sample. The mixer's phase is 0 at sample 0. */
  readonly center: number;
  /** New samples per original sample, which is also the width of the band kept. */
  readonly rate: number;
}

/**
 * The band `center ± width / 2`, in cycles per sample, of the signal whose transform is `spectrum`. The centre is
 * rounded to a bin and the width up to an FFT size. The band may wrap round; one wider than 1 interpolates.
 * A signal within the band keeps its amplitude. The filter is a brick wall and circular, so pad for ringing.
 */
export function zoomSpectrum(spectrum: Iq, center: number, width: number): Zoomed {
  const size = sampleCount(spectrum);
  const zoomedSize = fftSize(Math.max(2, width * size));
  const centerBin = Math.round(center * size);
  const half = Math.min(size, zoomedSize) / 2;
  const samples = new Float32Array(2 * zoomedSize);
  let source = (((centerBin - Math.floor(half)) % size) + size) % size;
  for (let offset = -Math.floor(half); offset < half; offset++) {
    const target = offset < 0 ? offset + zoomedSize : offset;
    samples[2 * target] = spectrum[2 * source] / size;
    samples[2 * target + 1] = spectrum[2 * source + 1] / size;
    source = source + 1 === size ? 0 : source + 1;
  }
  inverseFft(samples);
  return { samples, center: centerBin / size, rate: zoomedSize / size };
}
