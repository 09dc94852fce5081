/** Samples to bytes, in any SigMF datatype. */
import { InputError } from '../compiler/errors.js';
import type { Iq } from '../dsp/iq.js';
import { bytesOf } from './atomic.js';
import { type Datatype, datatypeName, halfRange, type Numbers, swapBytes, typedArrayFor } from './datatype.js';

/** A function that encodes a block, over the one before. After `gain`, 1 is an integer type's largest value, and nothing may pass it. */
export function encoderFor(datatype: Datatype, gain: number): (samples: Iq) => Uint8Array {
  const Values = typedArrayFor(datatype);
  if (!Values || !datatype.complex) {
    throw new InputError(
      `cannot write ${datatypeName(datatype)}. Choose a complex datatype, such as cf32_le or ci16_le`,
    );
  }
  if (Values === Float32Array && gain === 1 && !datatype.bigEndian) return bytesOf;
  const isFloat = datatype.kind === 'f';
  const scale = isFloat ? gain : gain * (halfRange(datatype) - 1);
  const zeroAndRounding = datatype.kind === 'u' ? halfRange(datatype) + 0.5 : 0.5;
  let room: Numbers = new Values(0);
  return (samples) => {
    if (room.length < samples.length) room = new Values(samples.length);
    const values = room.subarray(0, samples.length);
    if (isFloat) for (let index = 0; index < samples.length; index++) values[index] = samples[index] * scale;
    else {
      for (let index = 0; index < samples.length; index++) {
        values[index] = Math.floor(samples[index] * scale + zeroAndRounding);
      }
    }
    const bytes = bytesOf(values);
    if (datatype.bigEndian) swapBytes(bytes, datatype.bytes);
    return bytes;
  };
}

/** The largest squared magnitude. A magnitude within full scale stays so under any later phase rotation. */
export function peakPowerOf(samples: Iq): number {
  let peak = 0;
  for (let index = 0; index < samples.length; index += 2) {
    const power = samples[index] * samples[index] + samples[index + 1] * samples[index + 1];
    if (power > peak) peak = power;
  }
  return peak;
}
