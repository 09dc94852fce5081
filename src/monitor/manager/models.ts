/** The published detectors. Every version is kept, and sensors use the current one. */
import { HTTPException } from 'hono/http-exception';
import { sha256Of } from '../model-bundle.js';
import type { ModelVersion } from '../protocol.js';
import type { Store } from './store.js';

const SELECT_MODELS = 'SELECT version, sha256, length(bundle) AS bytes, note, publishedAt, current FROM models';
type ModelRow = Omit<ModelVersion, 'current'> & { current: number };
const versionOf = (row: ModelRow): ModelVersion => ({ ...row, current: row.current === 1 });
const noSuchVersion = (version: number): Error => new HTTPException(404, { message: `there is no model ${version}` });

export function listModels({ database }: Store): ModelVersion[] {
  return database.all<ModelRow>(`${SELECT_MODELS} ORDER BY version DESC`).map(versionOf);
}

export function currentModel({ database }: Store): ModelVersion | null {
  const row = database.first<ModelRow>(`${SELECT_MODELS} WHERE current`);
  return row ? versionOf(row) : null;
}

export function makeCurrent(store: Store, version: number): ModelVersion {
  return store.database.transaction(() => {
    store.database.run('UPDATE models SET current = NOT current WHERE current <> (version = :version)', { version });
    const model = currentModel(store);
    if (!model) throw noSuchVersion(version);
    return model;
  });
}

export function addModel(store: Store, bundle: Buffer, note: string): ModelVersion {
  return store.database.transaction(() => {
    const [{ version }] = store.database.all<{ version: number }>(
      `INSERT INTO models (sha256, note, publishedAt, current, bundle) VALUES (:sha256, :note, :now, 0, :bundle)
       RETURNING version`,
      { sha256: sha256Of(bundle), note, now: store.now(), bundle },
    );
    return makeCurrent(store, version);
  });
}

export function readModel({ database }: Store, version: number): ArrayBuffer {
  const row = database.first<{ bundle: ArrayBuffer }>('SELECT bundle FROM models WHERE version = :version', {
    version,
  });
  if (!row) throw noSuchVersion(version);
  return row.bundle;
}
