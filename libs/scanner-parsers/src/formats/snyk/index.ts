import { parserByHead } from '../../common/either-layout';
import { jsonListParser } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { IssuesReader } from './issues';
import { TestReader } from './test-output';

const TEST_SIGNATURES = [
  ['vulnerabilities.from', 'vulnerabilities.packageName'],
  ['vulnerabilities.semver', 'vulnerabilities.id'],
  ['vulnerabilities', 'ok', 'dependencyCount'],
  ['vulnerabilities', 'ok', 'packageManager'],
];

export const snyk: ScannerFormat = {
  id: 'snyk',
  name: 'Snyk JSON',
  extensions: ['.json'],
  detect: (head) => isIssueList(head) || matchesAnySignature(jsonOutline(head), TEST_SIGNATURES),
  parse: parserByHead((head) =>
    jsonListParser('a Snyk report', (report) =>
      isIssueList(head) ? new IssuesReader(report) : new TestReader(report),
    ),
  ),
};

function isIssueList(head: string): boolean {
  const outline = jsonOutline(head);
  return (
    outline.has('data.attributes.effective_severity_level') ||
    (outline.has('jsonapi') && /\/(?:orgs|groups)\/[^/]+\/issues\b/.test(outline.get('links.self') ?? ''))
  );
}
