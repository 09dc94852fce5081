/** Runs the built `parse` on real recordings, and checks what comes out. MODEL picks another model. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Emitter } from '../src/analysis/emitters/emitters.js';
import type { FoundPulse } from '../src/analysis/parse.js';

const shared = (name: string): string => join(process.argv[2], name);

function sig2text(args: readonly string[], input?: string): string {
  const run = spawnSync(process.execPath, ['dist/cli.js', ...args], { encoding: 'utf8', input, maxBuffer: 2 ** 28 });
  assert.equal(run.status, 0, run.stderr);
  return run.stdout;
}

function parse<Line = FoundPulse>(path: string, ...options: string[]): Line[] {
  const output = sig2text(['parse', path, '--json', '--model', process.env.MODEL ?? 'default', ...options]);
  return output.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

function assertNear(actual: number | undefined, expected: number, share: number): void {
  assert.ok(Math.abs((actual ?? 0) / expected - 1) <= share, `${actual} is not within ${100 * share}% of ${expected}`);
}

const sentencesOf = (pulses: readonly FoundPulse[]): string[] => pulses.flatMap(({ text }) => text ?? []);

for (const [band, microseconds] of [
  ['L', 1],
  ['X', 3],
  ['X', 5],
  ['L', 10],
] as const) {
  test(`NeXtRAD ${band} band, ${microseconds} µs: one down chirp of 50 MHz`, () => {
    const pulses = parse(shared(`nextrad-${band}-${microseconds}us.ci16`), '--fs', '90MHz');
    assert.deepEqual(
      pulses.map(({ parts }) => parts.map(({ type, sweep }) => [type, sweep])),
      [[['LFM', 'down']]],
    );
    assertNear(pulses[0].slope, -50e12 / microseconds, microseconds < 3 ? 0.04 : 0.02);
    assert.ok(!pulses[0].marks.includes('band-edge'));
    sig2text(['check', '-'], pulses[0].text ?? '');
  });
}

test("NIST's P0N#1: ten unmodulated pulses of 11 samples, 19802 apart", () => {
  const emitters = parse<Emitter>(shared('nist-p0n1.mat'), '--fs', '20MHz', '--emitters');
  assert.deepEqual(
    emitters.map(({ parts, pulses, missed }) => [parts[0].type, pulses, missed]),
    [['CW', 10, 0]],
  );
  assertNear(emitters[0].pw, 11 / 20e6, 0.05);
  assertNear(emitters[0].pri[0], 19_802 / 20e6, 1e-4);
  assert.ok(emitters[0].standards.includes('CBRS p0n1'));
});

test('an ionosonde: one Barker 13 with 10 µs chips', () => {
  const pulses = parse(shared('ionosonde-barker13.cf32'), '--fs', '1MHz');
  assert.deepEqual(
    pulses.map(({ parts }) => parts.map((part) => [part.type, part.code_length])),
    [[['Barker', 13]]],
  );
  assertNear(pulses[0].pw, 130e-6, 0.03);
});

for (const [name, ...options] of [
  ['wlan-conducted.ci16', '--fs', '20MHz'],
  ['wlan-radiated.ci16', '--fs', '20MHz'],
  ['lte-downlink.ci8', '--fs', '19.2MHz'],
  ['sigmf_logo.sigmf-meta', '--channel', '0'],
  ['sigmf_logo.sigmf-meta', '--channel', '1'],
]) {
  test(`${name} ${options.join(' ')}: no radar`, () =>
    assert.deepEqual(sentencesOf(parse(shared(name), ...options)), []));
}

test('a bat: long calls near 83 kHz, and no mirror images', () => {
  const pulses = parse(shared('bat.wav'));
  const isCall = ({ band, pw }: FoundPulse): boolean => band[0] > 70e3 && band[1] < 90e3 && pw > 0.02;
  assert.ok(pulses.filter(isCall).length >= 4, `only ${pulses.filter(isCall).length} calls`);
  assert.deepEqual(
    pulses.filter(({ band }) => band[1] < 0),
    [],
  );
});

test("SDRangel's metadata, with a pulse of ours as its data", (context) => {
  const folder = mkdtempSync(join(tmpdir(), 'sig2text-'));
  context.after(() => rmSync(folder, { recursive: true }));
  const [metaPath, rawPath] = [join(folder, 'x.sigmf-meta'), join(folder, 'pulse.bin')];
  const receiver = ['--fs', '3.84MHz', '--center', '772.855MHz', '--datatype', 'ci32_le'];
  sig2text(['synth', 'FM LFM cf 773.3 B 0.4 pw 200', ...receiver, '--snr', '20', '--pad', '100', '-o', rawPath]);
  copyFileSync(rawPath, join(folder, 'x.sigmf-data'));
  copyFileSync(shared('sdrangel.sigmf-meta'), metaPath);
  const pulses = parse(metaPath);
  assert.deepEqual(
    pulses.map(({ parts }) => parts[0]?.type),
    ['LFM'],
  );
  assertNear(pulses[0].parts[0].cf, 773.3e6, 1e-5);
});
