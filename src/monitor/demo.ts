/**
 * A whole network in one process, fed by a scene in slow motion: a manager, three sensors and three secondary users.
 * Nothing is staged. The sensors run the detector on the scene's samples, and everyone talks to the manager over HTTP.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../compiler/errors.js';
import type { Scene } from '../compiler/program.js';
import { selectBlocks } from '../compiler/select.js';
import { dbToAmplitude, scaleBy } from '../dsp/arithmetic.js';
import type { Iq } from '../dsp/iq.js';
import { loadBackgrounds } from '../io/backgrounds.js';
import { packagePath } from '../io/package-files.js';
import { loadSpec } from '../io/spec.js';
import { CHUNK_SAMPLES } from '../model/detector/survey.js';
import type { Backgrounds } from '../synth/interferers/background.js';
import { Rendering } from '../synth/rendering.js';
import { ManagerClient } from './client.js';
import { ADMIN_TOKEN_FILE, DEFAULT_DEMO_S } from './defaults.js';
import { startManager } from './manager/manager.js';
import type { Channel, GrantRequest, NewAccount, Place } from './protocol.js';
import { type Feed, runSensor } from './sensor/sensor.js';
import { showGrant } from './wording.js';

export interface DemoOptions {
  readonly scene: Scene;
  readonly backgrounds?: Backgrounds;
  readonly port?: number;
  /** How long the scene takes to play. It then starts again. */
  readonly playS?: number;
  readonly signal: AbortSignal;
  readonly onReady: (pageUrl: string) => void;
  readonly log: (line: string) => void;
}

type Playing = DemoOptions & { readonly playS: number };

/** The harbour hears the scene as written. The town watches the next channel up, and the hills hide the radar. */
const SENSORS = [
  { name: 'Harbour', latitude: 53.34, longitude: -6.2, rangeM: 6000, channel: 0, gainDb: -45, hearsRadar: true },
  { name: 'Town', latitude: 53.355, longitude: -6.265, rangeM: 7000, channel: 1, gainDb: -50, hearsRadar: false },
  { name: 'Hills', latitude: 53.325, longitude: -6.36, rangeM: 6500, channel: 0, gainDb: -54, hearsRadar: false },
];
const USERS = [
  { name: 'Port LTE', latitude: 53.365, longitude: -6.215 },
  { name: 'Campus WLAN', latitude: 53.3, longitude: -6.335 },
  { name: 'Ferry', latitude: 53.3, longitude: -6.09 },
];
/** A scene with no frequency of its own is put in the CBRS band. */
const STAND_IN_CENTER_HZ = 3.56e9;
const TICK_S = 0.25;
/** Bounds the work of a tick, so that a long scene plays more slowly than asked rather than stalling the manager. */
const MAX_CHUNKS_PER_TICK = 500;
const REPORT_INTERVAL_S = 0.5;
/** As shares of the scene's playing time. The channel opens again before the radar is back. */
const CLOSED_SHARE = 0.25;
const AWAY_SHARE = 0.55;

const pause = (seconds: number, signal: AbortSignal): Promise<void> =>
  sleep(1000 * seconds, undefined, { signal }).catch(() => {});

async function* play(scene: Scene, sensor: number, centerHz: number, options: Playing): AsyncGenerator<Feed> {
  const { playS, backgrounds, signal } = options;
  async function* blocks(): AsyncGenerator<Iq> {
    for (let round = 0; ; round++) {
      const rendering = new Rendering([scene], { trial: round * SENSORS.length + sensor, backgrounds });
      const chunks = Math.ceil(((rendering.sampleCount / CHUNK_SAMPLES) * TICK_S) / playS);
      const step = CHUNK_SAMPLES * Math.min(MAX_CHUNKS_PER_TICK, chunks);
      for (let first = 0; first < rendering.sampleCount; first += step) {
        const tick = pause(Math.max(TICK_S, (playS * step) / rendering.sampleCount), signal);
        const samples = rendering.window(first, first + step);
        scaleBy(samples, dbToAmplitude(SENSORS[sensor].gainDb));
        yield samples;
        await tick;
      }
    }
  }
  yield { sampleRateHz: scene.receiver.sampleRateHz, centerHz, blocks };
}

/** Keeps reading its grant, as a transmitter must, until the grant ends. */
async function hold(client: ManagerClient, request: GrantRequest, { signal, log }: Playing): Promise<void> {
  let lease = await client.requestGrant(request);
  log(showGrant(lease));
  if (lease.state !== 'granted') return;
  while (lease.state === 'granted') {
    await pause(Math.min(1, lease.transmitForS), signal);
    if (signal.aborted) return;
    lease = await client.grant(lease.id);
  }
  log(showGrant(lease));
}

/** A user that loses the first channel moves to the second for a while, and then tries the first again. */
async function useSpectrum(
  client: ManagerClient,
  place: Place,
  [first, second]: readonly Channel[],
  options: Playing,
): Promise<void> {
  const { signal, playS } = options;
  while (!signal.aborted) {
    await hold(client, { ...place, ...first }, options);
    await pause(playS / 20, signal);
    if (signal.aborted) return;
    const durationS = Math.min(3600, AWAY_SHARE * playS);
    await Promise.all([hold(client, { ...place, ...second, durationS }, options), pause(durationS, signal)]);
  }
}

async function runNetwork(url: string, folder: string, options: Playing): Promise<void> {
  const { scene, signal, log } = options;
  const admin = new ManagerClient(url, (await readFile(join(folder, ADMIN_TOKEN_FILE), 'utf8')).trim());
  const enrol = async (account: NewAccount): Promise<ManagerClient> =>
    new ManagerClient(url, (await admin.addAccount(account)).token);
  const { sampleRateHz } = scene.receiver;
  const centerHz = scene.receiver.centerHz >= sampleRateHz ? scene.receiver.centerHz : STAND_IN_CENTER_HZ;
  const channels = [0, 1].map((step) => ({
    lowHz: centerHz + (step - 0.5) * sampleRateHz,
    highHz: centerHz + (step + 0.5) * sampleRateHz,
  }));
  options.onReady(`${url}/#token=${(await admin.addAccount({ role: 'viewer', name: 'Viewer' })).token}`);

  const sensors = SENSORS.map(async ({ name, latitude, longitude, rangeM, channel, hearsRadar }, index) => {
    const client = await enrol({ role: 'sensor', name, latitude, longitude, rangeM });
    const feeds = play(
      hearsRadar ? scene : { ...scene, signals: [] },
      index,
      centerHz + channel * sampleRateHz,
      options,
    );
    await runSensor({
      client,
      folder,
      feeds,
      intervalS: REPORT_INTERVAL_S,
      signal,
      log: (line) => log(`${name}: ${line}`),
    });
  });
  const users = USERS.map(async ({ name, ...place }) => {
    const client = await enrol({ role: 'user', name });
    const isWatched = async (): Promise<boolean> =>
      (await admin.sensors()).filter(({ latest }) => latest).length === SENSORS.length;
    while (!signal.aborted && !(await isWatched())) await pause(TICK_S, signal);
    await useSpectrum(client, place, channels, options);
  });
  await Promise.all([...sensors, ...users]);
}

export async function loadDemoScene(
  spec: string = packagePath('examples', 'shared-band.radar'),
  name?: string,
): Promise<Pick<DemoOptions, 'scene' | 'backgrounds'>> {
  const [scene] = selectBlocks(loadSpec(spec, { name }).program, name);
  if (scene.kind !== 'scene') throw new InputError(`the demo plays a scene, and ${name ?? spec} is not one`);
  return { scene, backgrounds: await loadBackgrounds([scene]) };
}

/** Runs until the signal, and leaves nothing behind. */
export async function runDemo(options: DemoOptions): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'sig2text-demo-'));
  const { playS = DEFAULT_DEMO_S } = options;
  const failing = new AbortController();
  try {
    const manager = await startManager({
      folder,
      port: options.port,
      policy: { closedS: CLOSED_SHARE * playS },
    });
    await runNetwork(manager.url, folder, {
      ...options,
      playS,
      signal: AbortSignal.any([options.signal, failing.signal]),
    }).finally(() => {
      failing.abort();
      return manager.close();
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
