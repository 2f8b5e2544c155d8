import { parseTime, type XmlChoice, type XmlEvent, xmlRootName } from '@trisage/text-streams';
import { Warnings } from '../../common/warnings';
import { siteCoverage } from '../../common/web-sites';
import { xmlParser, type XmlReader } from '../../common/xml-reports';
import type { ReportEvent, ScannerFormat } from '../../types';
import { BurpIssue } from './issue';

const TRAFFIC = [
  'requestresponse',
  'collaboratorEvent',
  'infiltratorEvent',
  'staticAnalysis',
  'dynamicAnalysis',
];

export const burp: ScannerFormat = {
  id: 'burp',
  name: 'Burp Suite XML',
  extensions: ['.xml'],
  // Android Lint's reports have the same root.
  detect: (head) => xmlRootName(head) === 'issues' && /\bburpVersion\b|<serialNumber>|<host ip=/.test(head),
  parse: xmlParser('a Burp Suite report', (root) => root === 'issues' && BurpReader),
};

class BurpReader implements XmlReader {
  private readonly warnings = new Warnings();
  private readonly sites = new Set<string>();
  private issue = new BurpIssue();
  private scannedAt: string | null = null;

  // Requests and responses are most of a file, and hold the tester's sessions.
  choose(name: string, parents: readonly string[]): XmlChoice {
    if (parents.length === 1) return name === 'issue' ? 'walk' : 'skip';
    return TRAFFIC.includes(name) ? 'skip' : 'keep';
  }

  read({ type, element }: XmlEvent): ReportEvent[] {
    if (type === 'element') this.issue.add(element);
    else if (element.name === 'issues') this.scannedAt = parseTime(element.attribute('exportTime'));
    else if (type === 'open') this.issue = new BurpIssue();
    else return this.endIssue(element.line);
    return [];
  }

  end(): ReportEvent[][] {
    return [[{ type: 'report', facts: { scannedAt: this.scannedAt } }], this.warnings.toEvents()];
  }

  private endIssue(line: number): ReportEvent[] {
    const { issue } = this;
    const origin = issue.origin();
    const key = origin ?? 'site';
    const finding = issue.toFinding(key);
    if (!finding) return this.warnings.skip('Issues skipped for having no type or name', line);
    const events: ReportEvent[] = [];
    if (!this.sites.has(key))
      events.push({ type: 'asset', key, coverage: siteCoverage(origin, this.scannedAt) });
    this.sites.add(key);
    if (issue.severity() === null && !finding.suppression) this.warnings.add('Issues with no rating', line);
    return [...events, { type: 'finding', finding }];
  }
}
