/** Draws docs/images/parse.png: a noisy capture, the sentence that `parse` finds in it, and that sentence's samples. */
import { parseCapture } from '../src/analysis/parse.js';
import { compileOrThrow } from '../src/compiler/compile.js';
import { writePicture } from '../src/io/picture.js';
import { showSnr } from '../src/plot/captions.js';
import { Figure, sheet } from '../src/plot/figure.js';
import { svg } from '../src/plot/markup.js';
import { spectrogramPanel } from '../src/plot/spectrogram.js';
import { resynthesise } from '../src/plot/views/fit.js';
import { Rendering } from '../src/synth/rendering.js';

const SENT = 'FC Costas cf 20 FH 2 Code 7 6 2 10 1 4 8 9 11 5 3 pw 80';
const SNR_DB = -10;
const PANEL = { width: 440, height: 270, colourBar: false, bandHz: [0, 40e6], windowS: 4e-6 } as const;

const capture = new Rendering(compileOrThrow(SENT).sentences, { snrDb: SNR_DB, padS: 10e-6 }).capture();
const [found] = await parseCapture(capture, { single: true });
if (!found?.text) throw new Error('the pulse was not parsed');

const panels = sheet([
  spectrogramPanel(capture, { ...PANEL, title: 'Capture', note: showSnr(SNR_DB) }),
  spectrogramPanel(resynthesise({ ...capture, startS: 0 }, found, found.start), {
    ...PANEL,
    title: 'Re-synthesis',
    note: 'from the sentence below',
    floorDb: -20,
  }),
]);
const size = { width: panels.width, height: 52 };
const sentence = svg`<path class="grid" d="M54.5 4.5H${size.width - 16}v40H54.5z"/>
<text class="faint" x="68" y="28.5">sig2text parse</text>
<text class="title middle" x="${size.width / 2 + 50}" y="29">${found.text}</text>`;
await writePicture('docs/images/parse.png', sheet([panels, new Figure(size, found.text, sentence)], { columns: 1 }), {
  scale: 1.6,
});
console.log(`sent   ${SENT}\nparsed ${found.text}`);
