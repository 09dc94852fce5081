import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import {
  createConnection,
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startServer } from '../../lsp/server.js';

/** A client and a server that speak the protocol over streams. In a text, `|` marks the cursor. */
export async function startSession(folder = '/nowhere') {
  const [up, down] = [new PassThrough(), new PassThrough()];
  startServer(createConnection(new StreamMessageReader(up), new StreamMessageWriter(down)));
  const client = createProtocolConnection(new StreamMessageReader(down), new StreamMessageWriter(up));
  const waiting = new Map();
  client.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => waiting.get(uri)?.(diagnostics));
  client.listen();
  onTestFinished(() => client.dispose());
  const capabilities = { textDocument: { completion: { completionItem: { snippetSupport: true } } } };
  await client.sendRequest('initialize', { processId: null, rootUri: pathToFileURL(folder).href, capabilities });

  const uriOf = (name) => pathToFileURL(`${folder}/${name}`).href;
  const nextDiagnostics = (name) => new Promise((resolve) => waiting.set(uriOf(name), resolve));

  async function open(marked, name = 'main.radar') {
    const [uri, text] = [uriOf(name), marked.replace('|', '')];
    const document = TextDocument.create(uri, 'radar', 1, text);
    const published = nextDiagnostics(name);
    client.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'radar', version: 1, text } });
    const position = document.positionAt(marked.indexOf('|'));
    const range = { start: document.positionAt(0), end: document.positionAt(text.length) };
    return {
      document,
      diagnostics: await published,
      ask: (method, extra = {}) =>
        client.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position, range, ...extra }),
      change: (...contentChanges) =>
        client.sendNotification('textDocument/didChange', { textDocument: { uri, version: 2 }, contentChanges }),
      edited: (edits) => TextDocument.applyEdits(document, edits),
    };
  }
  return { client, open, uriOf, nextDiagnostics };
}

export async function opened(marked) {
  return (await startSession()).open(marked);
}
