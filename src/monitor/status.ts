/** The manager's state as text, for a terminal. */
import type { ManagerClient } from './client.js';
import type { Account, Grant, ModelVersion, Role, Sensor } from './protocol.js';
import { showChannel, showGrant, showPower, showSpan } from './wording.js';

/** Each list is there if the token's role may see it. */
export interface NetworkStatus {
  readonly accounts?: readonly Account[];
  readonly sensors?: readonly Sensor[];
  readonly grants?: readonly Grant[];
  readonly models?: readonly ModelVersion[];
}

export async function fetchStatus(client: ManagerClient): Promise<NetworkStatus> {
  const { role } = await client.me();
  const is = (...roles: Role[]): boolean => roles.includes(role);
  return {
    accounts: is('admin') ? await client.accounts() : undefined,
    sensors: is('admin', 'viewer') ? await client.sensors() : undefined,
    grants: is('admin', 'viewer', 'user') ? await client.grants() : undefined,
    models: is('admin', 'viewer', 'sensor') ? await client.models() : undefined,
  };
}

function describeSensor({ name, latest, reports }: Sensor, now: number): string {
  if (!latest) return `${name}: no report`;
  const { endedAt, powerDb, model } = latest;
  return `${name}: ${showChannel(latest)}, ${showPower(powerDb)}, ${showSpan(now - endedAt)} ago, model ${model}, ${reports} in all`;
}

export function describeStatus({ accounts, sensors, grants, models }: NetworkStatus, now: number): string {
  const lists = {
    Accounts: accounts?.map(({ name, role }) => `${name}: ${role}`),
    Sensors: sensors?.map((sensor) => describeSensor(sensor, now)),
    Grants: grants?.map((grant) => `${grant.id} ${showGrant(grant)}`),
    Models: models?.map(({ version, sha256, note, current }) =>
      `${version}${current ? ' (current)' : ''}: ${sha256} ${note}`.trim(),
    ),
  };
  return Object.entries(lists)
    .flatMap(([title, lines]) =>
      lines ? [title, ...(lines.length > 0 ? lines : ['none']).map((line) => `  ${line}`)] : [],
    )
    .join('\n');
}
