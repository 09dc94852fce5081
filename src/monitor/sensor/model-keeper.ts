/** The detector that a sensor is using, which it swaps for the manager's current one without a pause. */
import { type Detection, type Detector, loadDetector, type Span } from '../../model/detector/detector.js';
import type { ManagerClient } from '../client.js';
import { openBundle, sha256Of } from '../model-bundle.js';
import type { ModelVersion } from '../protocol.js';
import type { Spool } from './spool.js';

const RETRY_MS = 30_000;

interface Loaded {
  readonly version: number;
  readonly sha256?: string;
  readonly detector: Detector;
}

async function loadBundle(version: number, bundle: Buffer): Promise<Loaded> {
  return { version, sha256: sha256Of(bundle), detector: await openBundle(bundle) };
}

export class ModelKeeper {
  private next: Loaded | undefined;
  private fetching: Promise<void> | undefined;
  private lastFailure = { version: 0, at: 0 };

  private constructor(
    private current: Loaded,
    private readonly client: ManagerClient,
    private readonly spool: Spool,
    private readonly log: (line: string) => void,
  ) {}

  /** Starts with the model that the manager last sent, or else the shipped one. */
  static async open(client: ManagerClient, spool: Spool, log: (line: string) => void): Promise<ModelKeeper> {
    const kept = spool.keptModel();
    const loaded = kept && (await loadBundle(kept.version, kept.bundle).catch(({ message }: Error) => log(message)));
    return new ModelKeeper(loaded || { version: 0, detector: await loadDetector() }, client, spool, log);
  }

  /** Fetches the model unless it is in use already. If that fails, the old one stays in use. */
  offer(model: ModelVersion | null): Promise<void> {
    const newest = this.next ?? this.current;
    const isHeld = !model || (model.version === newest.version && model.sha256 === newest.sha256);
    const hasJustFailed = model?.version === this.lastFailure.version && Date.now() - this.lastFailure.at < RETRY_MS;
    if (!isHeld && !hasJustFailed) {
      this.fetching ??= this.fetch(model).finally(() => {
        this.fetching = undefined;
      });
    }
    return this.fetching ?? Promise.resolve();
  }

  async detect(span: Span): Promise<{ version: number; detections: Detection[] }> {
    if (this.next) {
      const old = this.current;
      this.current = this.next;
      this.next = undefined;
      await old.detector.close();
    }
    const { version, detector } = this.current;
    return { version, detections: await detector.detectSpans([span]) };
  }

  async close(): Promise<void> {
    await this.fetching;
    await this.next?.detector.close();
    await this.current.detector.close();
  }

  private async fetch(model: ModelVersion): Promise<void> {
    try {
      const bundle = await this.client.downloadModel(model);
      const loaded = await loadBundle(model.version, bundle);
      this.spool.keepModel(model.version, bundle);
      const unused = this.next;
      this.next = loaded;
      await unused?.detector.close();
      this.log(`using model ${model.version}`);
    } catch (error) {
      this.lastFailure = { version: model.version, at: Date.now() };
      this.log(`cannot use model ${model.version}: ${(error as Error).message}`);
    }
  }
}
