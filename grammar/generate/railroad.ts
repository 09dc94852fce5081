/** The grammar's rules as railroad diagrams, in one SVG that loads nothing. */
import { type Production, ruleProductions } from './productions.js';

/** A piece of track that is entered on the left and left on the right, both at height `y`. */
interface Track {
  readonly width: number;
  readonly above: number;
  readonly below: number;
  draw(x: number, y: number): string;
}

const RADIUS = 8;
const GAP = 10;
const HALF_BOX = 11;
const CHARACTER_WIDTH = 7.3;
const MARGIN = 16;
const STYLE =
  'svg{background:#fff;font:12px monospace}path{fill:none;stroke:#556}rect{stroke:#556;fill:#e8f0fb}' +
  'rect[rx]{fill:#fdf3d8}text{text-anchor:middle}.rule{text-anchor:start;font-weight:bold}';

const line = (x: number, y: number, length: number): string => (length > 0 ? `<path d="M${x} ${y}h${length}"/>` : '');
const turn = (dx: number, dy: number, isClockwise: boolean): string =>
  `a${RADIUS} ${RADIUS} 0 0 ${Number(isClockwise)} ${dx * RADIUS} ${dy * RADIUS}`;

const EMPTY: Track = { width: 0, above: 0, below: 0, draw: () => '' };

function box(text: string, isLiteral: boolean): Track {
  const width = 2 * Math.ceil((text.length * CHARACTER_WIDTH) / 2 + GAP);
  const corners = isLiteral ? ` rx="${HALF_BOX}"` : '';
  const draw = (x: number, y: number): string =>
    `<rect x="${x}" y="${y - HALF_BOX}" width="${width}" height="${2 * HALF_BOX}"${corners}/>` +
    `<text x="${x + width / 2}" y="${y + 4}">${text}</text>`;
  return { width, above: HALF_BOX, below: HALF_BOX, draw };
}

function sequence(tracks: readonly Track[]): Track {
  return tracks.reduce((left, right) => ({
    width: left.width + GAP + right.width,
    above: Math.max(left.above, right.above),
    below: Math.max(left.below, right.below),
    draw: (x, y) => left.draw(x, y) + line(x + left.width, y, GAP) + right.draw(x + left.width + GAP, y),
  }));
}

function choice(tracks: readonly Track[]): Track {
  const inner = Math.max(...tracks.map(({ width }) => width));
  const drops = [0];
  for (let index = 1; index < tracks.length; index++) {
    drops.push(drops[index - 1] + Math.max(2 * RADIUS, tracks[index - 1].below + GAP + tracks[index].above));
  }
  const branch = (track: Track, drop: number, x: number, y: number): string => {
    const [left, fall] = [x + 2 * RADIUS, drop - 2 * RADIUS];
    const body = track.draw(left, y + drop) + line(left + track.width, y + drop, inner - track.width);
    if (drop === 0) return line(x, y, 2 * RADIUS) + body + line(left + inner, y, 2 * RADIUS);
    const down = `M${x} ${y}${turn(1, 1, true)}v${fall}${turn(1, 1, false)}`;
    return `${body}<path d="${down}m${inner} 0${turn(1, -1, false)}v${-fall}${turn(1, -1, true)}"/>`;
  };
  return {
    width: inner + 4 * RADIUS,
    above: tracks[0].above,
    below: drops[drops.length - 1] + tracks[tracks.length - 1].below,
    draw: (x, y) => tracks.map((track, index) => branch(track, drops[index], x, y)).join(''),
  };
}

function loop(track: Track): Track {
  const below = track.below + GAP;
  const fall = below - 2 * RADIUS;
  const back = `${turn(1, 1, true)}v${fall}${turn(-1, 1, true)}h${-track.width}${turn(-1, -1, true)}v${-fall}${turn(1, -1, true)}`;
  const draw = (x: number, y: number): string =>
    `${track.draw(x + RADIUS, y)}<path d="M${x} ${y}h${RADIUS}m${track.width} 0h${RADIUS}m${-RADIUS} 0${back}"/>`;
  return { width: track.width + 2 * RADIUS, above: track.above, below, draw };
}

function trackOf(node: Production): Track {
  if ('text' in node) return box(node.text, node.kind === 'literal');
  if ('items' in node) return (node.kind === 'choice' ? choice : sequence)(node.items.map(trackOf));
  const track = node.kind === 'optional' ? trackOf(node.item) : loop(trackOf(node.item));
  return node.kind === 'some' ? track : choice([EMPTY, track]);
}

export function railroadDiagrams(): string {
  const rows: string[] = [];
  let [width, y] = [0, MARGIN];
  for (const [name, production] of ruleProductions()) {
    const track = sequence([EMPTY, trackOf(production), EMPTY]);
    const railY = y + 2 * GAP + track.above;
    rows.push(`<text class="rule" x="${MARGIN}" y="${y + GAP}">${name}</text>${track.draw(MARGIN, railY)}`);
    width = Math.max(width, track.width + 2 * MARGIN);
    y = railY + track.below + MARGIN;
  }
  const head = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y}"><style>${STYLE}</style>`;
  return `${head}\n${rows.join('\n')}\n</svg>\n`;
}
