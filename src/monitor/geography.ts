/** Distances on a spherical Earth, which is within 0.6% of the true one. */
import type { Place } from './protocol.js';

const EARTH_RADIUS_M = 6_371_009;
const RADIANS_PER_DEGREE = Math.PI / 180;
export const METRES_PER_DEGREE = EARTH_RADIUS_M * RADIANS_PER_DEGREE;

export interface Disc extends Place {
  readonly rangeM: number;
}

export interface Bounds {
  readonly south: number;
  readonly north: number;
  readonly west: number;
  readonly east: number;
}

/** Along a great circle, by the haversine formula. */
export function distanceM(from: Place, to: Place): number {
  const haversine = (degrees: number): number => Math.sin((degrees * RADIANS_PER_DEGREE) / 2) ** 2;
  const shrink = Math.cos(from.latitude * RADIANS_PER_DEGREE) * Math.cos(to.latitude * RADIANS_PER_DEGREE);
  const share = haversine(to.latitude - from.latitude) + shrink * haversine(to.longitude - from.longitude);
  return 2 * EARTH_RADIUS_M * Math.asin(Math.sqrt(Math.min(1, share)));
}

export function holds(disc: Disc, place: Place): boolean {
  const isNearInLatitude = Math.abs(disc.latitude - place.latitude) * METRES_PER_DEGREE <= disc.rangeM;
  return isNearInLatitude && distanceM(disc, place) <= disc.rangeM;
}

export function metresPerDegreeEast(latitude: number): number {
  return METRES_PER_DEGREE * Math.max(0.01, Math.cos(latitude * RADIANS_PER_DEGREE));
}

/** The same meridian, numbered within 180 degrees of another. */
export function longitudeNear(longitude: number, reference: number): number {
  return longitude - 360 * Math.round((longitude - reference) / 360);
}

/** The smallest box that holds one or more discs. */
export function boundsOf(discs: readonly Disc[]): Bounds {
  const bounds = { south: 90, north: -90, west: Infinity, east: -Infinity };
  for (const { latitude, longitude, rangeM } of discs) {
    const middle = longitudeNear(longitude, discs[0].longitude);
    bounds.south = Math.max(-90, Math.min(bounds.south, latitude - rangeM / METRES_PER_DEGREE));
    bounds.north = Math.min(90, Math.max(bounds.north, latitude + rangeM / METRES_PER_DEGREE));
    bounds.west = Math.min(bounds.west, middle - rangeM / metresPerDegreeEast(latitude));
    bounds.east = Math.max(bounds.east, middle + rangeM / metresPerDegreeEast(latitude));
  }
  return bounds;
}
