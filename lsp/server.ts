/** The language server: the protocol's requests, each passed to the file of its feature. */
import {
  type ClientCapabilities,
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type Position,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Analysis } from './analysis.js';
import { codeLenses } from './features/code-lenses.js';
import { completions } from './features/completion.js';
import { diagnosticsOf } from './features/diagnostics.js';
import { foldingRanges } from './features/folding.js';
import { formatting } from './features/formatting.js';
import { hover } from './features/hover.js';
import { inlayHints } from './features/inlay-hints.js';
import { definition, highlights, references } from './features/navigation.js';
import { quickFixes } from './features/quick-fixes.js';
import { prepareRename, rename } from './features/rename.js';
import { LEGEND, semanticTokens } from './features/semantic-tokens.js';
import { signatureHelp } from './features/signature-help.js';
import { documentSymbols, workspaceSymbols } from './features/symbols.js';
import { pathOf, Workspace } from './workspace.js';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  completionProvider: { triggerCharacters: ['"', '/', '['] },
  signatureHelpProvider: { triggerCharacters: [' '] },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  hoverProvider: true,
  inlayHintProvider: true,
  semanticTokensProvider: { legend: LEGEND, full: true },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  foldingRangeProvider: true,
  documentFormattingProvider: true,
  codeLensProvider: {},
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

interface DocumentRequest {
  readonly textDocument: { readonly uri: string };
}

const pathsOf = (folders: readonly { uri: string }[]): string[] => folders.flatMap(({ uri }) => pathOf(uri) ?? []);

export function startServer(connection: Connection = createConnection(process.stdin, process.stdout)): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(() => documents.all());
  let client: ClientCapabilities = {};
  let showsLenses = true;

  // Edits that arrive together are checked once, after the last of them.
  const stale = new Set<string>();
  let pending: NodeJS.Immediate | undefined;
  const publish = (): void => {
    for (const uri of stale) {
      const document = documents.get(uri);
      const diagnostics = document ? diagnosticsOf(workspace.analyse(document), workspace) : [];
      connection.sendDiagnostics({ uri, version: document?.version, diagnostics });
    }
    stale.clear();
  };
  const recheck = (uri: string): void => {
    for (const document of workspace.invalidate(uri)) stale.add(document.uri);
    clearImmediate(pending);
    // The connection hands over one message for each turn of the event loop, so this waits for two.
    pending = setImmediate(() => {
      pending = setImmediate(publish);
    });
  };
  documents.onDidChangeContent(({ document }) => recheck(document.uri));
  documents.onDidClose(({ document }) => {
    workspace.close(document.uri);
    stale.add(document.uri);
    recheck(document.uri);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) recheck(uri);
  });

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    client = capabilities;
    showsLenses = initializationOptions?.lenses !== false;
    workspace.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    return { capabilities: CAPABILITIES, serverInfo: { name: 'sig2text' } };
  });
  connection.onInitialized(() => {
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*.radar' }] });
    }
    if (!client.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      workspace.folders = [...workspace.folders.filter((path) => !pathsOf(removed).includes(path)), ...pathsOf(added)];
    });
  });

  const inDocument =
    <Request extends DocumentRequest, Result>(answer: (analysis: Analysis, request: Request) => Result) =>
    (request: Request): Result | null => {
      const document = documents.get(request.textDocument.uri);
      return document ? answer(workspace.analyse(document), request) : null;
    };
  const atCursor = <Request extends DocumentRequest & { position: Position }, Result>(
    answer: (analysis: Analysis, offset: number, workspace: Workspace, request: Request) => Result,
  ) =>
    inDocument((analysis, request: Request) =>
      answer(analysis, analysis.document.offsetAt(request.position), workspace, request),
    );
  const takesSnippets = (): boolean => client.textDocument?.completion?.completionItem?.snippetSupport ?? false;

  connection.onCompletion(atCursor((analysis, offset) => completions(analysis, offset, takesSnippets())));
  connection.onSignatureHelp(atCursor(signatureHelp));
  connection.onHover(atCursor(hover));
  connection.onDefinition(atCursor(definition));
  connection.onDocumentHighlight(atCursor(highlights));
  connection.onReferences(
    atCursor((analysis, offset, _, { context }) => references(analysis, offset, workspace, context.includeDeclaration)),
  );
  connection.onPrepareRename(atCursor(prepareRename));
  connection.onRenameRequest(
    atCursor((analysis, offset, _, { newName }) => rename(analysis, offset, workspace, newName)),
  );
  connection.onCodeAction(inDocument((analysis, { range }) => quickFixes(analysis, range, workspace)));
  connection.onDocumentSymbol(inDocument((analysis) => documentSymbols(analysis)));
  connection.onWorkspaceSymbol(({ query }) => workspaceSymbols(query, workspace));
  connection.onFoldingRanges(inDocument(foldingRanges));
  connection.onDocumentFormatting(inDocument(formatting));
  connection.onCodeLens(inDocument((analysis) => (showsLenses ? codeLenses(analysis) : [])));
  connection.languages.inlayHint.on(inDocument((analysis, { range }) => inlayHints(analysis, range)));
  connection.languages.semanticTokens.on((request) => inDocument(semanticTokens)(request) ?? { data: [] });

  documents.listen(connection);
  connection.listen();
}
