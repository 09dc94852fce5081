/** The manual's page of settings, from their table. */
import { SETTING_GROUPS, SETTING_NAMES, SETTINGS, type SettingGroup, type SettingName } from '../settings.js';

const HEADINGS: Readonly<Record<SettingGroup, string>> = {
  receiver: 'Receiver',
  pulse: 'Pulse',
  train: 'Pulse train',
  channel: 'Transmitter and path',
  frontEnd: "Receiver's front end",
  arrival: 'Level and start',
  timing: 'Emitters and interferers',
  dataset: 'Dataset',
  scene: 'Scene',
  interferer: 'Interferer',
};

const INTRODUCTION = `# Settings

Every setting of [the language](language.md). A sentence takes what a waveform does. "Drawn" says how often a range or
choice can be drawn: once for each example or train, or also \`per burst\` or \`per pulse\`.
This page is made from \`grammar/settings.ts\`, by \`npx tsx scripts/language-docs.ts\`.
`;

type Show = (value: number, name: SettingName) => string;

function rowOf(name: SettingName, show: Show): string {
  const { example, doc, shape, per, default: fallback } = SETTINGS[name];
  const drawn = shape === 'fixed' ? 'never' : per ? `per ${per}` : 'once';
  return `| \`${name} ${example}\` | ${doc} | ${fallback === undefined ? '' : show(fallback, name)} | ${drawn} |`;
}

export function settingsPage(show: Show): string {
  const sections = (Object.keys(HEADINGS) as SettingGroup[]).map((group) => {
    const rows = SETTING_NAMES.filter((name) => SETTINGS[name].group === group).map((name) => rowOf(name, show));
    const places = `Where: ${SETTING_GROUPS[group].join(', ')}.`;
    return [
      `## ${HEADINGS[group]}`,
      '',
      places,
      '',
      '| Example | Meaning | Default | Drawn |',
      '|---|---|---|---|',
      ...rows,
      '',
    ];
  });
  return [INTRODUCTION, ...sections.flat()].join('\n');
}
