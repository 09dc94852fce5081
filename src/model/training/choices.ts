/** The names that a user may choose among. They are apart from the work, so that the command line starts quickly. */

export const PRESET_NAMES = ['default', 'tiny', 'unzoomed', 'paper', 'mtvit', 'jmrpe'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

/** The shipped detector's network, and the spectrum-monitoring paper's four. */
export const DETECTOR_PRESET_NAMES = ['detector', 's-cnn', 'a-cnn', 'p-cnn', 'ap-cnn'] as const;
export type DetectorPresetName = (typeof DETECTOR_PRESET_NAMES)[number];

/** `cuda` is @tensorflow/tfjs-node-gpu, and `tensorflow` the same binding's build for the CPU. */
export const DEVICE_NAMES = ['cpu', 'webgpu', 'cuda', 'tensorflow'] as const;
export type DeviceName = (typeof DEVICE_NAMES)[number];

/** `muon` is Muon for the matrices and AdamW for the rest; `sgd` has momentum. */
export const OPTIMISERS = ['adamw', 'muon', 'sgd'] as const;
export type Optimiser = (typeof OPTIMISERS)[number];
