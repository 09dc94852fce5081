import { type Diagnostic, type DiagnosticRelatedInformation, DiagnosticSeverity } from 'vscode-languageserver';
import type { Diagnostic as Finding } from '../../grammar/diagnostic.js';
import { type Analysis, locationOf, rangeOf } from '../analysis.js';
import type { Workspace } from '../workspace.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

/** An import of a file that has errors leads to the first of them. */
function inImport(finding: Finding, { imports }: Analysis, workspace: Workspace): DiagnosticRelatedInformation[] {
  const path = [...imports].find(([node]) => node.path.start === finding.start)?.[1].path;
  const other = path === undefined ? undefined : workspace.analyseFile(path);
  const first = other?.diagnostics.find(({ severity }) => severity === 'error');
  return other && first ? [{ location: locationOf(other, first), message: first.message }] : [];
}

export function toDiagnostic(finding: Finding, analysis: Analysis, workspace: Workspace): Diagnostic {
  const { severity, message, hint, labels = [] } = finding;
  const related = labels.map((label) => ({ location: locationOf(analysis, label), message: label.text }));
  return {
    range: rangeOf(analysis, finding),
    severity: SEVERITIES[severity],
    source: 'sig2text',
    message: hint ? `${message}\n${hint}` : message,
    relatedInformation: [...related, ...inImport(finding, analysis, workspace)],
  };
}

export function diagnosticsOf(analysis: Analysis, workspace: Workspace): Diagnostic[] {
  return analysis.diagnostics.map((finding) => toDiagnostic(finding, analysis, workspace));
}
