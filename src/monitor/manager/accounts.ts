/** Sensors, secondary users, viewers and administrators, each with one token, of which only a hash is kept. */
import { createHash, randomBytes } from 'node:crypto';
import { HTTPException } from 'hono/http-exception';
import type { Disc } from '../geography.js';
import type { Account, Credential, NewAccount, Role } from '../protocol.js';
import type { Store } from './store.js';

const ID_BYTES = 8;
const SECRET_BYTES = 32;
const SELECT_ACCOUNTS = 'SELECT id, role, name, latitude, longitude, rangeM FROM accounts WHERE tokenHash IS NOT NULL';

interface AccountRow extends Disc {
  readonly id: string;
  readonly role: Role;
  readonly name: string;
}

function accountOf({ id, role, name, latitude, longitude, rangeM }: AccountRow): Account {
  return { id, role, name, site: role === 'sensor' ? { latitude, longitude, rangeM } : null };
}

/** A token is 256 random bits, so a fast hash is enough. */
function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

function findAccount({ database }: Store, id: string): Account {
  const row = database.first<AccountRow>(`${SELECT_ACCOUNTS} AND id = :id`, { id });
  if (!row) throw new HTTPException(404, { message: 'there is no such account' });
  return accountOf(row);
}

export function listAccounts({ database }: Store): Account[] {
  return database.all<AccountRow>(`${SELECT_ACCOUNTS} ORDER BY role, name`).map(accountOf);
}

export function authenticate({ database }: Store, token: string): Account | undefined {
  const row = database.first<AccountRow>(`${SELECT_ACCOUNTS} AND tokenHash = :hash`, { hash: hashOf(token) });
  return row && accountOf(row);
}

export function addAccount(store: Store, account: NewAccount): Credential {
  const { database } = store;
  return database.transaction(() => {
    if (database.first(`${SELECT_ACCOUNTS} AND name = :name`, { name: account.name })) {
      throw new HTTPException(409, { message: `an account is already called ${account.name}` });
    }
    const id = randomBytes(ID_BYTES).toString('hex');
    database.run(
      `INSERT INTO accounts (id, role, name, tokenHash, latitude, longitude, rangeM)
       VALUES (:id, :role, :name, '', :latitude, :longitude, :rangeM)`,
      { id, latitude: null, longitude: null, rangeM: null, ...account },
    );
    return renewToken(store, id);
  });
}

/** The old token stops working at once. */
export function renewToken(store: Store, id: string): Credential {
  const account = findAccount(store, id);
  const token = `${id}.${randomBytes(SECRET_BYTES).toString('base64url')}`;
  store.database.run('UPDATE accounts SET tokenHash = :hash WHERE id = :id', { id, hash: hashOf(token) });
  return { ...account, token };
}

/** A removed user loses its grants. A removed sensor vouches for nothing, but the channels that it closed stay closed. */
export function removeAccount(store: Store, id: string): Account {
  const { database, now } = store;
  return database.transaction(() => {
    const account = findAccount(store, id);
    database.run('UPDATE accounts SET tokenHash = NULL WHERE id = :id', { id });
    if (!database.first(`${SELECT_ACCOUNTS} AND role = 'admin'`)) {
      throw new HTTPException(409, { message: 'the last administrator cannot be removed' });
    }
    database.run(
      `UPDATE grants SET state = 'revoked', reason = 'operator', endsAt = :now
       WHERE state = 'granted' AND account = :id AND endsAt > :now`,
      { id, now: now() },
    );
    return account;
  });
}
