/** The web page: a frame that holds no data and needs no token, and the panels that fill it. */
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { html } from '../../plot/markup.js';
import { htmlPage } from '../../plot/page.js';
import { type Api, fromText, WATCHERS } from '../manager/route-kit.js';
import { CHANNEL_QUERY, MOMENT } from '../manager/spectrum-routes.js';
import { describeProblems } from '../protocol.js';
import { showSpan } from '../wording.js';
import { panelsOf, SPANS_S } from './panels.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

const Selection = z
  .object(CHANNEL_QUERY)
  .partial()
  .extend({ at: MOMENT, spanS: fromText(z.literal(SPANS_S)).default(SPANS_S[0]) });

const spanButtons = SPANS_S.map(
  (seconds, index) =>
    html`<button data-seconds="${seconds}" aria-pressed="${String(index === 0)}">${showSpan(1000 * seconds)}</button>`,
);

const FRAME = html`<header><h1>Spectrum monitor</h1><span id="clock"></span><span id="status" role="status"></span>
<button id="resume" hidden>Back to now</button></header>
<form id="login" hidden><h2>Sign in</h2>
<p class="note">Paste a viewer's or an administrator's token. <code>sig2text monitor add viewer NAME</code> makes one.</p>
<div class="bar"><input id="token" type="password" aria-label="Token" autocomplete="off"><button>Sign in</button></div>
<div id="problem" class="bad" role="alert"></div></form>
<main id="panels" hidden><div id="tiles" class="wide"></div>
<section><div class="bar"><h2>Map</h2><div id="channels"></div></div><div id="map"></div>
<div class="legend"><span id="scale"></span><span><i class="key hatch"></i> closed</span><span>▲ sensor</span>
<span>△ not watching this channel</span><span><i class="key dot granted"></i> granted</span>
<span><i class="key dot revoked"></i> revoked</span><span><i class="key dot denied"></i> denied</span></div></section>
<div class="side"><section><div class="bar"><h2>Sensors</h2></div><div id="sensors"></div></section>
<section><div class="bar"><h2>Grants</h2></div><div id="grants"></div></section></div>
<section class="wide"><div class="bar"><h2>Channels over time</h2>${spanButtons}</div><div id="timeline"></div>
<div class="legend"><span><span class="bad">▼</span> radar reported</span><span><i class="key hatch"></i> closed somewhere</span>
<span>Click a moment to see the map as it was.</span></div></section></main>
<svg class="patterns" aria-hidden="true"><pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse"
patternTransform="rotate(45)"><rect width="8" height="8"/><path d="M4 0v8"/></pattern></svg>`;

export function addPageRoutes({ app, store, guards }: Api): void {
  const page = htmlPage({ title: 'Spectrum monitor', body: FRAME, style: STYLE, script: SCRIPT, connectsToSelf: true });
  app.get('/', guards.open(), (context) => context.html(page));
  app.get('/panels', guards.allow(WATCHERS), (context) => {
    const selection = Selection.safeParse(context.req.query());
    if (!selection.success) throw new HTTPException(400, { message: describeProblems(selection.error) });
    return context.json(panelsOf(store, selection.data));
  });
}
