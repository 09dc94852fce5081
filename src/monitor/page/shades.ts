/** Power as one of a few shades, on one scale for the map and the timeline. */
import { html, type Markup } from '../../plot/markup.js';
import type { Timeline } from '../protocol.js';
import { showPower } from '../wording.js';

export const SHADES = 12;
/** The scale's ends are multiples of this, so that it holds still while the powers wander. */
const STEP_DB = 5;

export class Shades {
  private readonly lowDb: number;
  private readonly highDb: number;

  constructor(timeline: Timeline, morePowersDb: readonly number[]) {
    const powers = timeline.channels.flatMap(({ slots }) => slots.flatMap(({ powerDb }) => powerDb ?? []));
    const [first = 0, ...rest] = [...powers, ...morePowersDb];
    const least = rest.reduce((a, b) => Math.min(a, b), first);
    const most = rest.reduce((a, b) => Math.max(a, b), first);
    this.lowDb = STEP_DB * Math.floor(least / STEP_DB);
    this.highDb = STEP_DB * (Math.floor(most / STEP_DB) + 1);
  }

  classOf(powerDb: number): string {
    const shade = Math.floor((SHADES * (powerDb - this.lowDb)) / (this.highDb - this.lowDb));
    return `shade${Math.max(0, Math.min(SHADES - 1, shade))}`;
  }

  legend(): Markup {
    return html`<span>${showPower(this.lowDb)} <i class="key ramp"></i> ${showPower(this.highDb)}</span>`;
  }
}
