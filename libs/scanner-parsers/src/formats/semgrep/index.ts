import { distinct } from '@trisage/collections';
import { asObjects, asText, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { newAsset } from '../../common/assets';
import { jsonListParser, type ListDocument } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { packageFinding } from '../../common/package-finding';
import type { ReportBuilder } from '../../common/report-builder';
import { sourceFinding, sourcePath } from '../../common/source-finding';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import { confidenceOfWord } from '../../detection/stated';
import type { ScannerFinding, ScannerFormat } from '../../types';

const SIGNATURES = [
  ['results.check_id', 'results.path'],
  ['results.check_id', 'results.extra'],
  ['errors', 'paths.scanned'],
  ['errors.code', 'errors.level', 'errors.type'],
];
const LEVELS = new Map([
  ['ERROR', 'high'],
  ['WARNING', 'medium'],
  ['INFO', 'low'],
  ['INVENTORY', 'info'],
  ['EXPERIMENT', 'info'],
]);
/** What Semgrep writes for the code and the fingerprint unless its user has signed in. */
const WITHHELD = 'requires login';

export const semgrep: ScannerFormat = {
  id: 'semgrep',
  name: 'Semgrep JSON',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    const keys = [...outline.keys()].filter((key) => key !== 'version');
    return matchesAnySignature(outline, SIGNATURES) || keys.sort().join() === 'errors,results';
  },
  parse: jsonListParser('a Semgrep report', (report) => ({
    lists: ['results'],
    read(result, { line, document }) {
      const finding = findingOf(document.key, result);
      const status = at(result, 'extra', 'is_ignored') === true ? { called: 'ignored (nosemgrep)' } : null;
      if (finding) report.add([finding], line, status);
      else report.warnings.add('Results skipped for having no id', line);
    },
    endDocument: (document) => coverProject(report, document),
  })),
};

function coverProject(report: ReportBuilder, { key, fields, counts, line }: ListDocument): boolean {
  if (!counts.has('results')) return false;
  const errors = asObjects(fields['errors']);
  errors.forEach(() => report.warnings.add('Errors that Semgrep reports', line));
  const pathsOf = (files: unknown): string[] => distinct(asTexts(files).map((file) => sourcePath(file).path));
  const scanned = at(fields['paths'], 'scanned');
  const scannedFiles = pathsOf(scanned);
  const ofNoFile = errors.filter((error) => !error['path']);
  const hasFailed = ofNoFile.some((error) => asText(error['level'])?.toLowerCase() === 'error');
  const isEmpty = Array.isArray(scanned) && scanned.length === 0 && counts.get('results') === 0;
  if (hasFailed || isEmpty) report.warnOf(hasFailed ? 'failed' : 'empty');
  const failedRules = asTexts(
    [...ofNoFile, ...asObjects(fields['skipped_rules'])].map((one) => one['rule_id']),
  );
  report.cover(key, newAsset('project', null), {
    reachable: !hasFailed && !isEmpty,
    extent: {
      // A scan against a baseline lists the changed files as read, and leaves out their older findings.
      mayBeNarrowed: true,
      scannedFiles: scannedFiles.length > 0 ? scannedFiles : undefined,
      skipped: pathsOf(errors.map((error) => error['path'])),
      failedRules: failedRules.length > 0 ? distinct(failedRules) : undefined,
    },
  });
  return true;
}

function findingOf(
  assetKey: string,
  { check_id: checkId, path, start, extra }: JsonObject,
): ScannerFinding | null {
  const id = label(checkId);
  if (id === null) return null;
  const [metadata, level] = [at(extra, 'metadata'), asText(at(extra, 'severity'))];
  const dependency = at(extra, 'sca_info', 'dependency_match', 'found_dependency');
  const ids = [
    at(metadata, 'cve'),
    at(metadata, 'sca-vuln-database-identifier'),
    at(metadata, 'ghsa'),
  ].flatMap(asTexts);
  const stated = { otherIds: ids, cwes: at(metadata, 'cwe'), rating: LEVELS.get(level ?? '') ?? level };
  if (dependency) {
    const name = label(at(dependency, 'package'));
    return packageFinding(
      assetKey,
      statedAdvisory({ ...stated, id: label(ids[0]) ?? id, description: at(extra, 'message') }),
      statedPackage({
        name,
        version: at(dependency, 'version'),
        ecosystem: at(dependency, 'ecosystem'),
        path: sourcePath(at(extra, 'sca_info', 'dependency_match', 'lockfile') ?? path).path,
        fixed: asObjects(at(metadata, 'sca-fix-versions')).map((fix) => fix[name ?? '']),
      }),
    );
  }
  // The message quotes the code, so the title is the rule's weakness and its short name.
  const weakness = label(asTexts(stated.cwes)[0])?.replace(/^CWE-\d+:? ?(?:.*\('(.*)'\)$)?/, '$1');
  const shortName = id.slice(id.lastIndexOf('.') + 1);
  const unlessWithheld = (name: string): unknown => (at(extra, name) === WITHHELD ? null : at(extra, name));
  return sourceFinding(
    assetKey,
    statedAdvisory({ ...stated, id, title: weakness ? `${weakness} (${shortName})` : shortName }),
    {
      file: path,
      line: at(start, 'line'),
      column: at(start, 'col'),
      message: at(extra, 'message'),
      code: unlessWithheld('lines'),
      fingerprint: unlessWithheld('fingerprint'),
      confidence: confidenceOfWord(at(metadata, 'confidence')),
      isSecret: at(metadata, 'product') === 'secrets',
    },
  );
}
