import { type CodeAction, CodeActionKind, type Range } from 'vscode-languageserver';
import { type Analysis, overlaps, rangeOf, spanOfRange } from '../analysis.js';
import type { Workspace } from '../workspace.js';
import { toDiagnostic } from './diagnostics.js';

export function quickFixes(analysis: Analysis, range: Range, workspace: Workspace): CodeAction[] {
  const wanted = spanOfRange(analysis, range);
  return analysis.diagnostics
    .filter((finding) => overlaps(finding, wanted))
    .flatMap((finding) =>
      (finding.fixes ?? []).map(({ title, edits }, index) => {
        const changes = edits.map((edit) => ({ range: rangeOf(analysis, edit), newText: edit.text }));
        return {
          title,
          kind: CodeActionKind.QuickFix,
          isPreferred: index === 0,
          diagnostics: [toDiagnostic(finding, analysis, workspace)],
          edit: { changes: { [analysis.document.uri]: changes } },
        };
      }),
    );
}
