import { asInstant, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { knownAttributes, newAsset } from '../../common/assets';
import { jsonListParser } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { packageFinding } from '../../common/package-finding';
import type { ItemStatus } from '../../common/report-builder';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label, solutionText } from '../../common/texts';
import type { ScannerFinding, ScannerFormat } from '../../types';

const SIGNATURES = [['findings.component', 'findings.vulnerability.vulnId']];
const UPGRADE = /^Up(?:date|grade) to version v?(\d[\w.+-]*\w)(?: or (?:later|higher|greater))?\.?$/i;

export const dependencyTrack: ScannerFormat = {
  id: 'dependency-track',
  name: 'Dependency-Track findings export',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    return outline.get('meta.application') === 'Dependency-Track' || matchesAnySignature(outline, SIGNATURES);
  },
  parse: jsonListParser("Dependency-Track's findings", (report) => ({
    lists: ['findings'],
    read(item, { line, document }) {
      const finding = findingOf(document.key, item);
      if (finding) report.add([finding], line, statusOf(item['analysis']));
      else report.warnings.add('Findings skipped for having no id', line);
    },
    endDocument({ key, fields: { meta, project }, counts }) {
      if (!counts.has('findings') && at(meta, 'application') !== 'Dependency-Track') return false;
      const attributes = knownAttributes({ version: at(project, 'version') });
      report.cover(
        key,
        { ...newAsset('project', label(at(project, 'name'))), attributes },
        { scannedAt: asInstant(at(meta, 'timestamp')), reachable: counts.has('findings') },
      );
      return true;
    },
  })),
};

function statusOf(analysis: unknown): ItemStatus {
  const state = at(analysis, 'state');
  if (state === 'RESOLVED') return 'fixed';
  if (state === 'FALSE_POSITIVE') return { called: 'false positive', state: 'dismissed' };
  if (state === 'NOT_AFFECTED')
    return { called: 'not affected', state: 'dismissed', justification: at(analysis, 'justification') };
  return at(analysis, 'isSuppressed') === true ? { called: 'suppressed in Dependency-Track' } : null;
}

function findingOf(
  assetKey: string,
  { component, vulnerability: flaw, attribution }: JsonObject,
): ScannerFinding | null {
  const id = label(at(flaw, 'vulnId'));
  if (id === null) return null;
  const advisory = statedAdvisory({
    id: /^\d+$/.test(id) ? asTexts([at(flaw, 'source'), id]).join('-') : id,
    otherIds: asObjects(at(flaw, 'aliases')).flatMap(({ cveId, ghsaId, osvId, snykId }) => [
      cveId,
      ghsaId,
      osvId,
      snykId,
    ]),
    title: at(flaw, 'title'),
    description: at(flaw, 'description'),
    cwes: [at(flaw, 'cweId'), ...asObjects(at(flaw, 'cwes')).map(({ cweId }) => cweId)],
    rating: at(flaw, 'severity'),
    cvss: ['cvssV3', 'cvssV4', 'cvssV2'].map((name) => ({
      score: at(flaw, `${name}BaseScore`) ?? at(flaw, `${name}Score`),
      vector: at(flaw, `${name}Vector`),
    })),
  });
  const affected = statedPackage({
    name: asTexts([at(component, 'group'), at(component, 'name')]).join(':'),
    version: at(component, 'version'),
    purl: at(component, 'purl'),
  });
  const advice = solutionText(at(flaw, 'recommendation'));
  const fixedVersions = asTexts([
    ...asObjects(at(flaw, 'affectedVersions'))
      .filter(({ identity }) => affected.purl?.startsWith(`${label(identity)}@`))
      .map(({ versionEndExcluding }) => versionEndExcluding),
    UPGRADE.exec(advice ?? '')?.[1],
  ]);
  const finding = packageFinding(assetKey, advisory, { ...affected, fixedVersions });
  return {
    ...finding,
    solution: advice ?? finding.solution,
    firstSeenAt: asInstant(at(attribution, 'attributedOn')),
  };
}
