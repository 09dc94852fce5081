/** The page's panels at one moment. The manager draws them, and the browser only swaps in those that changed. */
import { html, type Markup } from '../../plot/markup.js';
import { table } from '../../plot/page.js';
import { mapOf, timelineOf } from '../manager/environment-map.js';
import { type Evidence, evidenceAt, overlaps } from '../manager/evidence.js';
import { grantsAsAt } from '../manager/grants.js';
import { currentModel } from '../manager/models.js';
import { listSensors } from '../manager/reports.js';
import type { Store } from '../manager/store.js';
import type { Channel, Grant, Sensor } from '../protocol.js';
import { showChannel, showClock, showPower, showReason, showSpan } from '../wording.js';
import { mapView } from './map-view.js';
import { Shades } from './shades.js';
import { timelineView } from './timeline-view.js';

export const SPANS_S = [60, 600, 3600];
const MAP_SIZE = 96;
const MAX_SLOTS = 120;
const MAX_GRANTS_SHOWN = 200;

export interface Selection extends Partial<Channel> {
  readonly at?: number;
  readonly spanS: number;
}

const badge = (kind: string, text: string = kind): Markup => html`<span class="badge ${kind}">${text}</span>`;
const note = (text: string | Markup): Markup => html`<p class="note empty">${text}</p>`;

function grantTable(grants: readonly Grant[], at: number): Markup {
  if (grants.length === 0) return note('No user has asked for a channel.');
  const rows = grants.map((grant) => [
    grant.user,
    showChannel(grant),
    html`${badge(grant.state)} <span class="note">${
      grant.state === 'granted' ? `${showSpan(grant.endsAt - at)} left` : showReason(grant)
    }</span>`,
    showClock(grant.state === 'granted' ? grant.requestedAt : grant.endsAt),
  ]);
  return table(['User', 'Channel', 'State', 'Since'], rows);
}

function sensorTable(sensors: readonly Sensor[], { watches, closures }: Evidence, at: number): Markup {
  if (sensors.length === 0) return note('No sensor is registered.');
  const watching = new Set(watches.map(({ sensor }) => sensor));
  const closedUntil = new Map(closures.map(({ sensor, endsAt }) => [sensor, endsAt]));
  const rows = sensors.map(({ id, name, latest }) => {
    const until = closedUntil.get(id);
    const quiet = latest ? `${showSpan(at - latest.endedAt)} ago` : 'no report';
    const state = until
      ? html`${badge('closed', 'radar')} <span class="note">reopens in ${showSpan(until - at)}</span>`
      : watching.has(id)
        ? badge('clear')
        : html`${badge('stale')} <span class="note">${quiet}</span>`;
    return [name, latest && showChannel(latest), state, latest && showPower(latest.powerDb)];
  });
  return table(['Sensor', 'Channel', 'State', 'Power'], rows);
}

function tile(value: string | number, label: string, isAlarm = false): Markup {
  return html`<div class="tile ${isAlarm && 'alarm'}"><b>${value}</b>${label}</div>`;
}

/** The markup of each panel, by its element's id. */
export function panelsOf(store: Store, selection: Selection): Record<string, string> {
  const now = store.now();
  const { spanS, at = now } = selection;
  const slotCount = Math.min(MAX_SLOTS, spanS);
  // A past moment stays in the middle of the timeline once the present has moved on.
  const timeline = timelineOf(store, Math.min(now, at + 500 * spanS), (1000 * spanS) / slotCount, slotCount);
  const evidence = evidenceAt(store, selection.at);
  const sensors = listSensors(store, at);
  const { inForce, grants } = grantsAsAt(store, at, MAX_GRANTS_SHOWN);
  const shades = new Shades(
    timeline,
    evidence.watches.map(({ powerDb }) => powerDb),
  );

  const { channels } = timeline;
  const isClosed = (channel: Channel): boolean => evidence.closures.some((closure) => overlaps(closure, channel));
  const shown =
    channels.find(({ lowHz, highHz }) => lowHz === selection.lowHz && highHz === selection.highHz) ?? channels.at(0);
  const tabs = channels.map(
    (channel) => html`<button data-low="${channel.lowHz}" data-high="${channel.highHz}"
      aria-pressed="${String(channel === shown)}">${isClosed(channel) && html`<i class="key dot closed"></i> `}${showChannel(channel)}</button>`,
  );
  const closedCount = channels.filter(isClosed).length;
  const watchingCount = new Set(evidence.watches.map(({ sensor }) => sensor)).size;
  const model = currentModel(store);
  const panels = {
    clock: html`${new Date(at).toISOString().split('T')[0]} <b>${showClock(at)}</b> UTC`,
    tiles: html`${tile(`${watchingCount} of ${sensors.length}`, 'sensors reporting', watchingCount < sensors.length)}
      ${tile(`${closedCount} of ${channels.length}`, 'channels closed somewhere', closedCount > 0)}
      ${tile(inForce, inForce === 1 ? 'grant in force' : 'grants in force')}
      ${tile(model ? `Version ${model.version}` : 'Shipped', 'detector')}`,
    channels: html`${tabs}`,
    map:
      shown && sensors.length > 0
        ? mapView({ map: mapOf(store, shown, selection.at, MAP_SIZE), evidence, sensors, grants, shades })
        : note(html`No reports yet. Register a sensor with <code>sig2text monitor add sensor</code>, then start it.`),
    scale: shown ? shades.legend() : html``,
    timeline: shown ? timelineView(timeline, shades, at) : note('No channel was watched in this time.'),
    grants: grantTable(grants, at),
    sensors: sensorTable(sensors, evidence, at),
  };
  return Object.fromEntries(Object.entries(panels).map(([id, markup]) => [id, markup.source]));
}
