/** Settings that the command line shows in its help, kept apart from the code that is slow to load. */

/** How the manager protects radars. */
export interface Policy {
  /** How long a report vouches for its channel. */
  readonly freshS: number;
  /** How long a channel stays closed after a detection. */
  readonly closedS: number;
  /** How far beyond a sensor's range its detections close the channel. */
  readonly marginM: number;
  /** How long reports and finished grants are kept. */
  readonly keepS: number;
}

/** Thirty minutes is the non-occupancy period of the 5 GHz DFS rules. */
export const DEFAULT_POLICY: Policy = { freshS: 10, closedS: 1800, marginM: 1000, keepS: 7 * 86_400 };
export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_PORT = 8350;
export const DEFAULT_MANAGER_URL = `http://${DEFAULT_HOST}:${DEFAULT_PORT}`;
export const DEFAULT_MANAGER_FOLDER = 'sig2text-manager';
export const DEFAULT_SENSOR_FOLDER = 'sig2text-sensor';
export const ADMIN_TOKEN_FILE = 'admin.token';
export const DEFAULT_REPORT_INTERVAL_S = 1;
export const DEFAULT_WAIT_S = 10;
export const DEFAULT_DEMO_S = 40;
/** Requests a second, for each token. A sensor makes one, and a web page two. */
export const DEFAULT_RATE_LIMIT = 50;
