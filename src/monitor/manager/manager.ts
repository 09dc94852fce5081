/** Starts and stops the spectrum manager. */
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { InputError } from '../../compiler/errors.js';
import {
  ADMIN_TOKEN_FILE,
  DEFAULT_HOST,
  DEFAULT_POLICY,
  DEFAULT_PORT,
  DEFAULT_RATE_LIMIT,
  type Policy,
} from '../defaults.js';
import { addAccount, listAccounts, renewToken } from './accounts.js';
import { createApp } from './app.js';
import { reviewGrants } from './grants.js';
import { forgetOldHistory, openStore, type Store } from './store.js';

export interface ManagerOptions {
  /** Holds the database, and the first administrator's token. */
  readonly folder: string;
  readonly host?: string;
  /** 0 takes any free port. */
  readonly port?: number;
  readonly policy?: Partial<Policy>;
  /** Requests a second, for each token. */
  readonly rateLimit?: number;
  /** In PEM form. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
  /** Replaces the administrator's token, for when it is lost. */
  readonly resetAdminToken?: boolean;
  readonly log?: (line: string) => void;
  readonly now?: () => number;
}

export interface Manager {
  readonly url: string;
  /** Whether other machines can reach it. */
  readonly isExposed: boolean;
  close(): Promise<void>;
}

const UPKEEP_INTERVAL_MS = 500;
/** A client that dawdles longer than this over a request is cut off. */
const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 120_000 };

/** The token is written before its hash is committed, so a crash between the two cannot lock the operator out. */
function provideAdminToken(store: Store, path: string, reset: boolean): boolean {
  return store.database.transaction(() => {
    const admins = listAccounts(store).filter(({ role }) => role === 'admin');
    const admin = admins.find(({ name }) => name === 'admin') ?? admins.at(0);
    if (admin && !reset) return false;
    const { token } = admin ? renewToken(store, admin.id) : addAccount(store, { role: 'admin', name: 'admin' });
    rmSync(path, { force: true });
    writeFileSync(path, `${token}\n`, { mode: 0o600, flush: true });
    return true;
  });
}

function createTlsServer(tls: ManagerOptions['tls']): Server {
  try {
    return createSecureServer({ ...TIMEOUTS, ...tls });
  } catch (error) {
    throw new InputError(`the TLS certificate and key must be a pair, in PEM form: ${(error as Error).message}`);
  }
}

export async function startManager(options: ManagerOptions): Promise<Manager> {
  const { folder, port = DEFAULT_PORT, rateLimit = DEFAULT_RATE_LIMIT, tls, log = () => {} } = options;
  // To Node, an empty host means every address.
  const host = options.host || DEFAULT_HOST;
  const server = tls ? createTlsServer(tls) : createServer(TIMEOUTS);
  const store = openStore(folder, { ...DEFAULT_POLICY, ...options.policy }, options.now);
  server.on('request', getRequestListener(createApp(store, rateLimit, log).fetch));
  const upkeep = (): void => {
    try {
      reviewGrants(store);
      forgetOldHistory(store);
    } catch (error) {
      log(`upkeep failed: ${(error as Error).message}`);
    }
  };

  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    store.database.close();
    const cause = error.code === 'EADDRINUSE' ? 'it is in use; choose another with --port' : error.message;
    throw new InputError(`cannot listen on port ${port} of ${host}: ${cause}`);
  });
  const tokenPath = join(folder, ADMIN_TOKEN_FILE);
  if (provideAdminToken(store, tokenPath, options.resetAdminToken ?? false)) {
    log(`wrote the administrator's token to ${tokenPath}`);
  }
  upkeep();
  const timer = setInterval(upkeep, UPKEEP_INTERVAL_MS);

  const { address, port: boundPort } = server.address() as AddressInfo;
  return {
    url: `${tls ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${boundPort}`,
    isExposed: !address.startsWith('127.') && address !== '::1',
    async close() {
      clearInterval(timer);
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
      store.database.close();
    },
  };
}
