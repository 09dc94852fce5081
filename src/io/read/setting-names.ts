/** What people and instruments call the rate, the centre, time, and I and Q, in variables, attributes and headings. */

const UNIT_SCALES: Readonly<Record<string, number>> = {
  hz: 1,
  sps: 1,
  khz: 1e3,
  ksps: 1e3,
  mhz: 1e6,
  msps: 1e6,
  ghz: 1e9,
  gsps: 1e9,
  s: 1,
  sec: 1,
  second: 1,
  seconds: 1,
  ms: 1e-3,
  milliseconds: 1e-3,
  us: 1e-6,
  microseconds: 1e-6,
  ns: 1e-9,
  nanoseconds: 1e-9,
  ps: 1e-12,
};

/** In lower case, split at punctuation. A µ saved in another encoding arrives as U+FFFD. */
function wordsOf(name: string): string[] {
  const spelt = name.replace(/[µμ\ufffd]/g, 'u').replace(/sa?\/s\b/gi, 'sps');
  return spelt.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

export function plainName(name: string): string {
  return wordsOf(name).join('');
}

/** The size in SI of the unit that ends a text, such as `Time (us)` or `fs_MHz`. */
export function unitScaleIn(text: string): number | undefined {
  const last = wordsOf(text).at(-1) ?? '';
  return Object.hasOwn(UNIT_SCALES, last) ? UNIT_SCALES[last] : undefined;
}

function matcher(pattern: RegExp): (name: string) => boolean {
  return (name) => {
    const words = wordsOf(name);
    const hasUnit = words.length > 1 && unitScaleIn(name) !== undefined;
    return pattern.test(words.join('')) || (hasUnit && pattern.test(words.slice(0, -1).join('').replace(/in$/, '')));
  };
}

export const isRateName = matcher(/^(fs|fsamp|sr|srate|rate|iqrate|(core)?samp(le|ling)?(rate|freq|frequency))(hz)?$/);
export const isIntervalName = matcher(
  /^(dt|deltat|xdelta|xinc|(x|time)?increment|t?interval|tinc|timestep|samp(le|ling)(interval|period|time))$/,
);
export const isCenterName = matcher(
  /^(cent(er|re)(freq|frequency)?|f(req)?cent(er|re)|inputcenter|corefrequency|rfcarrierfrequency)(hz)?$/,
);
export const isTimeName = matcher(/^(t|times?|timestamps?|timeaxis|tvec|seconds?|xaxis|zeit|temps|tiempo)$/);

const IQ_WORDS = [
  ['i', 'q'],
  ['r', 'i'],
  ['re', 'im'],
  ['real', 'imag'],
  ['real', 'imaginary'],
  ['inphase', 'quadrature'],
];

/** Whether two names differ only as I does from Q, such as `I_data` and `Q_data`. */
export function isIqPair(first: string, second: string): boolean {
  const [a, b] = [plainName(first), plainName(second)];
  return IQ_WORDS.some(
    ([i, q]) => (a.startsWith(i) && b === q + a.slice(i.length)) || (a.endsWith(i) && b === a.slice(0, -i.length) + q),
  );
}
