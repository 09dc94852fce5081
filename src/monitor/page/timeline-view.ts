/** Every channel over time: its power, its detections and when it was closed. A click shows that moment. */
import { px } from '../../plot/figure.js';
import { type Markup, svg } from '../../plot/markup.js';
import type { Timeline } from '../protocol.js';
import { showChannel, showClock } from '../wording.js';
import type { Shades } from './shades.js';

const WIDTH = 1200;
const LEFT = 124;
const RIGHT = 8;
const ROW = 46;
const BAND = 26;
const TOP = 14;
const AXIS = 16;
const TICKS = 6;

export function timelineView({ from, slotMs, slotCount, channels }: Timeline, shades: Shades, at: number): Markup {
  const spanMs = slotMs * slotCount;
  const plotWidth = WIDTH - LEFT - RIGHT;
  const slotWidth = plotWidth / slotCount;
  const x = (time: number): number => px(LEFT + plotWidth * Math.max(0, Math.min(1, (time - from) / spanMs)));
  const bottom = ROW * channels.length + 4;

  const rows = channels.map((channel, index) => {
    const slots = channel.slots.map(({ slot, radar, powerDb }) => {
      const left = x(from + slot * slotMs);
      const shade = powerDb === null ? 'track' : shades.classOf(powerDb);
      return svg`<rect class="${shade}" x="${left}" width="${px(slotWidth + 0.5)}" height="${BAND}"/>${
        radar && svg`<path class="detection" d="M${px(left + slotWidth / 2)} -2l-4-8h8z"/>`
      }`;
    });
    const closures = channel.closures.map(
      ({ startsAt, endsAt }) =>
        svg`<rect class="closure" x="${x(startsAt)}" width="${px(x(endsAt) - x(startsAt))}" height="${BAND}"/>`,
    );
    return svg`<g transform="translate(0 ${TOP + index * ROW})"><text x="0" y="17">${showChannel(channel)}</text>
      <rect class="track" x="${LEFT}" width="${plotWidth}" height="${BAND}"/>${slots}${closures}
      <rect class="pick" x="${LEFT}" width="${plotWidth}" height="${BAND}" data-from="${from}" data-span="${spanMs}"
        data-low="${channel.lowHz}" data-high="${channel.highHz}"/></g>`;
  });
  const stepMs = spanMs / TICKS;
  const labels = Array.from({ length: TICKS }, (_, tick) => (Math.ceil(from / stepMs) + tick) * stepMs)
    .filter((time) => x(time) < WIDTH - 28)
    .map(
      (time) => svg`<path class="rule" d="M${x(time)} ${bottom - 9}v5"/>
        <text class="faint middle" x="${x(time)}" y="${bottom + 9}">${showClock(time)}</text>`,
    );
  return svg`<svg class="figure timeline" viewBox="0 0 ${WIDTH} ${bottom + AXIS}" role="img" aria-label="Channels over time">
    ${rows}${labels}<path class="cursor" d="M${x(at)} 2V${bottom - 4}"/></svg>`;
}
