/** What a spec may ask for. Each limit is well above real use, and is tested before the work that it bounds. */
export const LIMITS = {
  /** Characters in one file: some 300,000 sentences. */
  sourceCharacters: 32 * 2 ** 20,
  /** Words, numbers and marks in one file, which is what its memory grows with. */
  words: 5_000_000,
  /** Brackets within brackets. */
  nesting: 8,
  /** Files that import one another in a chain, and blocks that use one another in a chain. */
  depth: 32,
  importedFiles: 1000,
  parts: 64,
  /** Chips, hops or segments in one part, and phase states. */
  slots: 2 ** 20,
  /** Numbers in a written or random code. */
  codeLength: 65_536,
  /** Testing a Costas code takes the square of its length. */
  costasLength: 1024,
  /** Values in a list, and options in a choice. */
  listLength: 4096,
  /** Signals that one dataset or scene can hold. */
  signals: 100_000,
  pulses: 1e9,
  examples: 1e12,
  samplesPerExample: 2 ** 26,
  /** Above any radar. A bare 1e6 is more likely Hz than a million MHz. */
  frequencyHz: 1e13,
  timeS: 1e6,
  /** Diagnostics kept for one file. */
  diagnostics: 1000,
} as const;

/**
 * A bare number this large as MHz (above 300 GHz, where radio ends), or this small as µs (under a nanosecond), can only
 * have been meant in Hz or seconds. The printer writes the unit for such values.
 */
export const BARE_LIMITS = { mostMHz: 300_000, leastMicroseconds: 1e-3 } as const;
