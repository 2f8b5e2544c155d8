import { createReadStream, readFileSync } from 'node:fs';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { InputError, readReport, type ReportSummary, summarise } from './index';

interface Expected extends Partial<ReportSummary> {
  format?: string;
  cvesInProse?: string[];
  error?: true;
}

(hasSharedData() ? describe : describe.skip)('real reports', () => {
  const all: Record<string, Expected> = hasSharedData()
    ? JSON.parse(readFileSync(sharedPath('scans/expected.json'), 'utf8'))
    : {};
  const entries = Object.entries(all);
  const read = (file: string) => readReport(createReadStream(sharedPath('scans', file)));

  it('has reports to check', () => {
    expect(entries).toHaveLength(139);
  });

  for (const [file, expected] of entries) {
    if (expected.error) {
      it(`refuses ${file}`, () => expect(read(file)).rejects.toThrow(InputError));
      continue;
    }
    it(`reads ${file}`, async () => {
      const report = await read(file);
      const summary = summarise(report);
      expect(report.format).toBe(expected.format);
      expect(summary.cves.filter((id) => !expected.cvesInProse?.includes(id))).toEqual(expected.cves);
      if ('totalFindings' in expected) expect(summary.totalFindings).toBe(expected.totalFindings);
      if ('severity' in expected) expect(summary.severity).toEqual(expected.severity);
      expect(report.findings.filter((finding) => !report.assets.has(finding.assetKey))).toEqual([]);
    });
  }
});
