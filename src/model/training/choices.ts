/** The names that a user may choose among. They are apart from the work, so that the command line starts quickly. */

export const PRESET_NAMES = ['default', 'tiny', 'unzoomed', 'paper', 'mtvit', 'jmrpe'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

/** `cuda` is @tensorflow/tfjs-node-gpu, and `tensorflow` the same binding's build for the CPU. */
export const DEVICE_NAMES = ['cpu', 'webgpu', 'cuda', 'tensorflow'] as const;
export type DeviceName = (typeof DEVICE_NAMES)[number];

/** `muon` is Muon for the matrices and AdamW for the rest; `sgd` has momentum. */
export const OPTIMISERS = ['adamw', 'muon', 'sgd'] as const;
export type Optimiser = (typeof OPTIMISERS)[number];
