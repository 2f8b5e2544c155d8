import type { ReportSummary, ScannerFinding } from './types';

/** Counts the report as the scanner wrote it: repeats included, by the scanner's own ratings. */
export function summarise({
  findings,
}: {
  findings: readonly Pick<ScannerFinding, 'severity' | 'cveIds' | 'continuesItem'>[];
}): ReportSummary {
  const severity = { critical: 0, high: 0, medium: 0, low: 0, info: 0 };
  const cves = new Set<string>();
  for (const finding of findings) {
    if (!finding.continuesItem) severity[finding.severity]++;
    for (const id of finding.cveIds) cves.add(id);
  }
  const totalFindings = Object.values(severity).reduce((sum, count) => sum + count);
  return { totalFindings, severity, uniqueCVEs: cves.size, cves: [...cves].sort() };
}
