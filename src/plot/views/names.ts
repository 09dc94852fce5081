/** Apart from the views themselves, so that the command line can list them without loading them. */
export const PULSE_VIEWS = ['spectrogram', 'frequency', 'phase', 'spectrum', 'autocorrelation', 'ambiguity'] as const;
export type PulseView = (typeof PULSE_VIEWS)[number];
