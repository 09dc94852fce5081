// A user's program, which the install step type-checks and runs outside the checkout.
import { type FoundPulse, loadSpec, parseCapture, Rendering, selectPlayable } from 'sig2text';

const { program } = loadSpec('FM LFM cf 20 B 5 sweep down');
const capture = new Rendering(selectPlayable(program), { snrDb: 0, seed: 1, padS: 10e-6 }).capture();
const pulses: FoundPulse[] = await parseCapture(capture);
const [{ type, sweep, B = 0 }] = pulses[0].parts;
if (type !== 'LFM' || sweep !== 'down' || Math.abs(B - 5e6) > 5e4) throw new Error(`parsed as ${pulses[0].text}`);
console.log(pulses[0].text);
