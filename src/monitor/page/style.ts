import { SHADES } from './shades.js';

const shadeRules = Array.from({ length: SHADES }, (_, shade) => {
  const percent = Math.round(14 + (66 * shade) / (SHADES - 1));
  return `.shade${shade}{fill:color-mix(in srgb,var(--accent) ${percent}%,var(--paper))}`;
});

export const STYLE = `
body{max-width:1320px;padding-bottom:24px;background:color-mix(in srgb,var(--grid) 35%,var(--paper))}
[hidden]{display:none!important}
header{display:flex;flex-wrap:wrap;gap:8px 14px;align-items:center;margin-bottom:14px}
h1{margin:0 auto 0 0;font-size:20px}
h2{margin:0 auto 0 0;padding:0;border:0;font-size:15px}
#clock{color:var(--faint);font-variant-numeric:tabular-nums}
#clock b{color:var(--ink)}
main{display:grid;grid-template-columns:minmax(0,4fr) minmax(0,3fr);gap:12px}
section,.tile,form{background:var(--paper);border:1px solid var(--grid);border-radius:10px;padding:12px 16px}
.wide{grid-column:1/-1}
.side{display:grid;gap:12px;grid-template:auto 1fr/minmax(0,1fr)}
#tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(150px,1fr));gap:12px}
.tile{color:var(--faint);padding:10px 16px}
.tile b{display:block;font-size:21px;line-height:1.3;color:var(--ink)}
.tile.alarm b{color:var(--bad)}
.bar,#channels{display:flex;flex-wrap:wrap;gap:6px;align-items:center}
.bar{margin-bottom:8px}
button,input{font:inherit;font-size:13px;color:inherit;background:none;border:1px solid var(--grid);border-radius:6px;
padding:3px 10px}
button{cursor:pointer}
button:hover,button[aria-pressed=true]{border-color:var(--accent);color:var(--accent)}
form{max-width:460px;margin:12vh auto;padding:20px 24px}
input{flex:1;min-width:0}
#grants,#sensors{max-height:250px;overflow:auto}
#timeline{overflow-x:auto;direction:rtl}
table{width:100%;margin:0;font-size:13px}
th{position:sticky;top:0;background:var(--paper);font-size:12px}
th,td{padding:5px 12px 5px 0;overflow-wrap:break-word}
td+td{white-space:nowrap}
td:first-child{max-width:150px}
td:last-child,th:last-child{text-align:right;padding-right:0}
tr:last-child td{border:0}
.empty{margin:28px 0;text-align:center}
.granted,.clear,.live{--tone:var(--good)}
.revoked,.closed,.offline{--tone:var(--bad)}
.denied,.stale,.past{--tone:var(--warning)}
.expired,.released{--tone:var(--faint)}
.watching{--tone:var(--ink)}
.badge{padding:1px 9px;border-radius:10px;font-size:12px;font-weight:600;color:var(--tone);
background:color-mix(in srgb,var(--tone) 13%,var(--paper))}
.legend{display:flex;flex-wrap:wrap;gap:2px 16px;margin-top:6px;font-size:12px;color:var(--faint)}
.key{display:inline-block;width:12px;height:10px;font-style:normal}
.key.dot{width:8px;height:8px;border-radius:50%;background:var(--tone)}
.key.ramp{width:64px;background:linear-gradient(90deg,color-mix(in srgb,var(--accent) 14%,var(--paper)),
color-mix(in srgb,var(--accent) 80%,var(--paper)))}
.key.hatch{border:1px solid var(--bad);background:repeating-linear-gradient(135deg,var(--bad) 0 1px,transparent 1px 4px)}
.figure{display:block;width:100%}
.timeline{min-width:760px;direction:ltr}
.patterns{position:absolute;width:0;height:0}
.patterns rect{fill:var(--bad);opacity:.14}
.patterns path{stroke:var(--bad);stroke-width:1.5;opacity:.6}
.range{fill:none;stroke:var(--faint);stroke-dasharray:2 4}
.power{opacity:.85}
.closure{fill:url(#hatch);stroke:var(--bad);stroke-width:1.5}
.pin{fill:var(--tone);stroke:var(--paper);stroke-width:1.5;stroke-linejoin:round}
.pin.idle{fill:var(--paper);stroke:var(--faint)}
.sign{fill:none;stroke:var(--paper);stroke-width:1.8;stroke-linecap:round}
.figure .label{font-size:12px;font-weight:600;paint-order:stroke;stroke:var(--paper);stroke-width:3;stroke-linejoin:round}
.track{fill:color-mix(in srgb,var(--grid) 45%,var(--paper))}
.detection{fill:var(--bad)}
.pick{fill:transparent;cursor:crosshair}
.cursor{stroke:var(--ink);stroke-width:1.5}
main.outdated{opacity:.4}
${shadeRules.join('\n')}
@media (max-width:940px){main{grid-template-columns:minmax(0,1fr)}body{padding:12px}}
@media (max-width:560px){td .note{display:block}.figure .label{font-size:19px}h1{font-size:17px}}`;
