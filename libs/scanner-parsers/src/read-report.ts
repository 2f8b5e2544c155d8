import { getOrCreate } from '@trisage/collections';
import { ReportComponents } from './components/report-components';
import { parseReport } from './parse-report';
import type { FormatId, ParseOptions, Report, ScannerFinding } from './types';

const REPEATED_FIELDS = ['title', 'description', 'solution', 'evidence', 'cvssVector'] as const;

/** Collects a whole report in memory. */
export async function readReport(
  bytes: AsyncIterable<Uint8Array>,
  options: ParseOptions = {},
): Promise<Report> {
  const report: Omit<Report, 'format'> = {
    tool: null,
    policy: null,
    scannedAt: null,
    assets: new Map(),
    findings: [],
    warnings: [],
  };
  let format!: FormatId;
  const knownTexts = new Map<string, string>();
  const components = new ReportComponents();
  for await (const events of parseReport(bytes, options)) {
    for (const event of events) {
      components.add(event);
      if (event.type === 'finding') report.findings.push(sharingTexts(event.finding, knownTexts));
      else if (event.type === 'suppressed') (report.suppressed ??= []).push(event.finding);
      else if (event.type === 'asset') report.assets.set(event.key, event.coverage);
      else if (event.type === 'warning') report.warnings.push(event.message);
      else if (event.type === 'report') Object.assign(report, event.facts);
      else if (event.type === 'format') format = event.format;
    }
  }
  for (const key of report.assets.keys()) {
    const listed = components.of(key);
    if (listed) (report.components ??= new Map()).set(key, listed);
  }
  return { format, ...report };
}

// A report repeats each check's texts for every host; one copy of each is a fraction of the memory.
function sharingTexts(finding: ScannerFinding, knownTexts: Map<string, string>): ScannerFinding {
  for (const field of REPEATED_FIELDS) {
    const text = finding[field];
    if (text !== null) finding[field] = getOrCreate(knownTexts, text, () => text);
  }
  return finding;
}
