import { asArray, asInstant, at, xmlRootName } from '@trisage/text-streams';
import { isXmlNotJson, parserByHead } from '../../common/either-layout';
import { jsonListParser } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { xmlParser } from '../../common/xml-reports';
import type { ScannerFormat } from '../../types';
import { addDependency, coverProject } from './dependency';
import { AnalysisReader } from './xml';

const ROOT = 'analysis';
const SIGNATURES = [
  ['reportSchema', 'scanInfo'],
  ['reportSchema', 'dependencies'],
  ['projectInfo.reportDate', 'dependencies'],
];

const readXmlReport = xmlParser('a Dependency-Check report', (root) => root === ROOT && AnalysisReader);

const readJsonReport = jsonListParser('a Dependency-Check report', (report) => ({
  lists: ['dependencies'],
  read: (dependency, { line, document }) => addDependency(report, document.key, dependency, line),
  endDocument({ key, fields, counts }) {
    if (!counts.has('dependencies') && !('reportSchema' in fields)) return false;
    coverProject(report, key, {
      name: at(fields, 'projectInfo', 'name'),
      scannedAt: asInstant(at(fields, 'projectInfo', 'reportDate')),
      hasFailed: asArray(at(fields, 'scanInfo', 'analysisExceptions')).length > 0,
      dependencies: counts.get('dependencies') ?? 0,
    });
    return true;
  },
}));

export const dependencyCheck: ScannerFormat = {
  id: 'dependency-check',
  name: 'OWASP Dependency-Check XML or JSON',
  extensions: ['.xml', '.json'],
  detect: (head) =>
    isXmlNotJson(head)
      ? xmlRootName(head) === ROOT && /dependency-?check|<projectInfo>/i.test(head)
      : matchesAnySignature(jsonOutline(head), SIGNATURES),
  parse: parserByHead((head) => (isXmlNotJson(head) ? readXmlReport : readJsonReport)),
};
