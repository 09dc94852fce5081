/**
 * What runs in the browser. A token may come in the address's fragment, which no server sees; it is moved at once to
 * the tab's own storage, so that it stays out of bookmarks.
 */
export const SCRIPT = `
const POLL_MS = 500;
const byId = (id) => document.getElementById(id);
const selection = new URLSearchParams();
const shown = {};
let latestRequest = 0;
let timer;

function showStatus(kind, text) {
  byId('status').className = 'badge ' + kind;
  byId('status').textContent = text;
  byId('panels').classList.toggle('outdated', kind === 'offline');
  byId('resume').hidden = kind !== 'past';
}

function askForToken(problem) {
  sessionStorage.removeItem('token');
  byId('problem').textContent = problem;
  byId('login').hidden = false;
  byId('panels').hidden = true;
  showStatus('expired', 'signed out');
}

function show(panels) {
  for (const [id, markup] of Object.entries(panels)) {
    if (shown[id] !== markup) byId(id).innerHTML = markup;
    shown[id] = markup;
  }
  byId('login').hidden = true;
  byId('panels').hidden = false;
  if (selection.has('at')) showStatus('past', 'looking back');
  else showStatus('live', 'live');
}

async function refresh() {
  clearTimeout(timer);
  const request = ++latestRequest;
  const started = performance.now();
  const token = sessionStorage.getItem('token');
  if (!token) return askForToken('');
  if (!/^[\\w.-]+$/.test(token)) return askForToken('that is not a token');
  try {
    const headers = { Authorization: 'Bearer ' + token };
    const response = await fetch('panels?' + selection, { headers, signal: AbortSignal.timeout(5000) });
    const body = await response.json();
    if (request !== latestRequest) return;
    if (response.status === 401 || response.status === 403) return askForToken(body.error);
    if (response.ok) show(body);
    else showStatus('offline', body.error);
  } catch {
    if (request !== latestRequest) return;
    showStatus('offline', 'the manager does not answer');
  }
  // A view that is slow to draw is asked for less often, which leaves the manager to its sensors.
  timer = setTimeout(refresh, Math.min(5000, POLL_MS + 4 * (performance.now() - started)));
}

function signIn(token) {
  if (token) sessionStorage.setItem('token', token.trim());
  history.replaceState(null, '', location.pathname);
  refresh();
}

function select(event) {
  const target = event.target.closest('[data-low], [data-seconds], #resume');
  if (!target) return;
  const { low, high, from, span, seconds } = target.dataset;
  if (target.id === 'resume') selection.delete('at');
  if (low) {
    selection.set('lowHz', low);
    selection.set('highHz', high);
  }
  if (from) {
    const box = target.getBoundingClientRect();
    selection.set('at', Math.round(Number(from) + (span * (event.clientX - box.left)) / box.width));
  }
  if (seconds) {
    selection.set('spanS', seconds);
    for (const button of document.querySelectorAll('[data-seconds]')) button.ariaPressed = button === target;
  }
  refresh();
}

// A panel may be redrawn between a press and its release, so a pointer acts on the press, and a key on the click.
document.addEventListener('pointerdown', select);
document.addEventListener('click', (event) => event.detail === 0 && select(event));
byId('login').addEventListener('submit', (event) => {
  event.preventDefault();
  signIn(byId('token').value);
  byId('login').reset();
});
const signInFromAddress = () => signIn(new URLSearchParams(location.hash.slice(1)).get('token'));
addEventListener('hashchange', signInFromAddress);
signInFromAddress();
`;
