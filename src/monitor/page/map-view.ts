/** The map of one channel: power where it is watched, where it is closed, and the sensors and users. */
import { tickStep, ticks } from 'd3-array';
import { px } from '../../plot/figure.js';
import { type Markup, svg } from '../../plot/markup.js';
import { type Disc, longitudeNear, METRES_PER_DEGREE, metresPerDegreeEast } from '../geography.js';
import { type Evidence, overlaps } from '../manager/evidence.js';
import type { EnvironmentMap, Grant, Place, Sensor } from '../protocol.js';
import { showDistance, showPower, showReason } from '../wording.js';
import type { Shades } from './shades.js';

const WIDTH = 720;
const HEIGHT = 440;
const PADDING = 24;
/** More names than this would hide the map; each is still there under the pointer. */
const MAX_LABELS = 24;

class Projection {
  private readonly middle: Place;
  readonly pixelsPerMetre: number;
  private readonly perDegreeEast: number;
  private readonly perDegreeNorth: number;

  constructor({ south, north, west, east }: EnvironmentMap) {
    this.middle = { latitude: (south + north) / 2, longitude: (west + east) / 2 };
    const eastM = metresPerDegreeEast(this.middle.latitude);
    this.pixelsPerMetre = Math.min(
      (WIDTH - 2 * PADDING) / ((east - west) * eastM),
      (HEIGHT - 2 * PADDING) / ((north - south) * METRES_PER_DEGREE),
    );
    this.perDegreeEast = eastM * this.pixelsPerMetre;
    this.perDegreeNorth = METRES_PER_DEGREE * this.pixelsPerMetre;
  }

  x(longitude: number): number {
    return px(WIDTH / 2 + longitudeNear(longitude - this.middle.longitude, 0) * this.perDegreeEast);
  }

  y(latitude: number): number {
    return px(HEIGHT / 2 - (latitude - this.middle.latitude) * this.perDegreeNorth);
  }

  circle({ latitude, longitude, rangeM }: Disc, className: string): Markup {
    const radius = px(rangeM * this.pixelsPerMetre);
    return svg`<circle class="${className}" cx="${this.x(longitude)}" cy="${this.y(latitude)}" r="${radius}"/>`;
  }

  graticule(): Markup {
    const across = (middle: number, half: number, count: number): number[] =>
      ticks(middle - half, middle + half, count);
    const degrees = (value: number, signs: string): string =>
      `${Number(Math.abs(value).toFixed(6))}°${signs[value < 0 ? 1 : 0]}`;
    const meridians = across(this.middle.longitude, Math.min(180, (WIDTH / 2 - 8) / this.perDegreeEast), 6).map(
      (longitude) => svg`<path class="grid" d="M${this.x(longitude)} 0V${HEIGHT}"/>
        <text class="faint" x="${this.x(longitude) + 4}" y="13">${degrees(longitudeNear(longitude, 0), 'EW')}</text>`,
    );
    const parallels = across(this.middle.latitude, (HEIGHT / 2 - 34) / this.perDegreeNorth, 4).map(
      (latitude) => svg`<path class="grid" d="M0 ${this.y(latitude)}H${WIDTH}"/>
        <text class="faint" x="4" y="${this.y(latitude) - 4}">${degrees(latitude, 'NS')}</text>`,
    );
    const barM = tickStep(0, WIDTH / this.pixelsPerMetre, 8);
    return svg`${meridians}${parallels}<path class="rule" d="M12 ${HEIGHT - 16}v5h${px(barM * this.pixelsPerMetre)}v-5"/>
      <text class="faint" x="18" y="${HEIGHT - 16}">${showDistance(barM)}</text>`;
  }
}

/** One path for each shade, drawn in the grid's own units. */
function powerLayer({ cells, north, south, west, east }: EnvironmentMap, on: Projection, shades: Shades): Markup {
  const paths = new Map<string, string>();
  for (const [row, line] of cells.entries()) {
    const classes = line.map(({ powerDb }) => (powerDb === null ? '' : shades.classOf(powerDb)));
    for (let first = 0, end = 1; end <= line.length; end++) {
      if (classes[end] === classes[first]) continue;
      const run = `M${first} ${row}H${end}v1H${first}z`;
      if (classes[first]) paths.set(classes[first], (paths.get(classes[first]) ?? '') + run);
      first = end;
    }
  }
  const cellWidth = (on.x(east) - on.x(west)) / cells[0].length;
  const cellHeight = (on.y(south) - on.y(north)) / cells.length;
  return svg`<g shape-rendering="crispEdges" transform="matrix(${cellWidth} 0 0 ${cellHeight} ${on.x(west)} ${on.y(north)})">${[
    ...paths,
  ].map(([shade, path]) => svg`<path class="${shade}" d="${path}"/>`)}</g>`;
}

function marker(on: Projection, place: Place, shape: Markup, label: string | false, hint: string): Markup {
  return svg`<g transform="translate(${on.x(place.longitude)} ${on.y(place.latitude)})"><title>${hint}</title>${shape}${
    label && svg`<text class="label middle" y="22">${label}</text>`
  }</g>`;
}

export interface MapView {
  readonly map: EnvironmentMap;
  readonly evidence: Evidence;
  readonly sensors: readonly Sensor[];
  /** Newest first. */
  readonly grants: readonly Grant[];
  readonly shades: Shades;
}

export function mapView({ map, evidence, sensors, grants, shades }: MapView): Markup {
  const on = new Projection(map);
  const watches = evidence.watches.filter((watch) => overlaps(watch, map));
  const closures = evidence.closures.filter((closure) => overlaps(closure, map));
  // Each user's latest request at each place.
  const onChannel = grants.filter((grant) => overlaps(grant, map)).toReversed();
  const users = new Map(onChannel.map((grant) => [`${grant.user} ${grant.latitude} ${grant.longitude}`, grant]));
  const isLabelled = sensors.length + users.size <= MAX_LABELS;

  const sensorMarkers = sensors.map((sensor) => {
    const isWatching = watches.some((watch) => watch.sensor === sensor.id);
    const shape = svg`<path class="pin ${isWatching ? 'watching' : 'idle'}" d="M0-9L8 6H-8z"/>`;
    const hint = `${sensor.name}: ${sensor.latest ? showPower(sensor.latest.powerDb) : 'no report'}`;
    return marker(on, sensor, shape, isLabelled && sensor.name, hint);
  });
  const userMarkers = [...users.values()].map((grant) => {
    const sign = grant.state === 'granted' ? 'M-3.5 0l2.5 3 4.5-5.5' : 'M-3-3l6 6m0-6l-6 6';
    const shape = svg`<circle class="pin ${grant.state}" r="8"/><path class="sign" d="${sign}"/>`;
    return marker(on, grant, shape, isLabelled && grant.user, `${grant.user}: ${grant.state} ${showReason(grant)}`);
  });
  return svg`<svg class="figure map" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Map of the channel">
    <clipPath id="watched">${watches.map((watch) => on.circle(watch, ''))}</clipPath>
    ${on.graticule()}${sensors.map((sensor) => on.circle(sensor, 'range'))}
    <g class="power" clip-path="url(#watched)">${watches.map((watch) => on.circle(watch, shades.classOf(watch.powerDb)))}
    ${powerLayer(map, on, shades)}</g>${closures.map((closure) => on.circle(closure, 'closure'))}
    ${sensorMarkers}${userMarkers}</svg>`;
}
