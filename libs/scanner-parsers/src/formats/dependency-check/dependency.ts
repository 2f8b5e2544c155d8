import { asObjects, asText, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { newAsset, projectName } from '../../common/assets';
import { type AffectedPackage, packageFinding } from '../../common/package-finding';
import type { ReportBuilder } from '../../common/report-builder';
import { sourcePath } from '../../common/source-finding';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import type { ScannerFinding } from '../../types';

const METRICS = Object.entries({
  ...{
    AV: 'attackVector',
    AC: 'attackComplexity',
    PR: 'privilegesRequired',
    UI: 'userInteraction',
    S: 'scope',
  },
  ...{ C: 'confidentialityImpact', I: 'integrityImpact', A: 'availabilityImpact' },
});
/** What the command line calls a project that it is given no name for. */
const NO_NAME = /^(?:Application|Undefined)$/i;

export function coverProject(
  report: ReportBuilder,
  key: string,
  scan: { name: unknown; scannedAt: string | null; hasFailed: boolean; dependencies: number },
): void {
  const { scannedAt, hasFailed, dependencies } = scan;
  const name = projectName(label(scan.name)?.replace(NO_NAME, '') ?? null);
  if (hasFailed || dependencies === 0) report.warnOf(hasFailed ? 'failed' : 'empty');
  // A project that was not built has no dependencies either.
  const extent = dependencies === 0 ? { classes: [] } : {};
  report.cover(key, newAsset('project', name), { scannedAt, reachable: !hasFailed, extent });
}

/** Takes a dependency as the JSON report has it. */
export function addDependency(
  report: ReportBuilder,
  assetKey: string,
  dependency: JsonObject,
  line: number,
): void {
  const affected = packageOf(dependency);
  const confidences = asObjects(dependency['vulnerabilityIds']).map(({ confidence }) => confidence);
  const isGuessed = confidences.length > 0 && confidences.every((confidence) => confidence === 'LOW');
  for (const list of ['vulnerabilities', 'suppressedVulnerabilities']) {
    for (const flaw of asObjects(dependency[list])) {
      const finding = findingOf(assetKey, flaw, affected);
      // NVD's flaws are matched by a product name that Dependency-Check guesses. The others go by the package.
      if (finding && isGuessed && (flaw['source'] ?? 'NVD') === 'NVD')
        finding.detection = { ...finding.detection, confidence: 'tentative' };
      const status =
        list === 'vulnerabilities'
          ? null
          : { called: 'suppressed in Dependency-Check', reason: flaw['notes'] };
      if (finding) report.add([finding], line, status);
      else report.warnings.add('Findings skipped for having no id', line);
    }
  }
}

function packageOf({ fileName, filePath, packages }: JsonObject): AffectedPackage {
  const ids = asTexts(asObjects(packages).map(({ id }) => id));
  // An archive's content is `shop.war: log4j-core-2.14.1.jar`. A location must not hold the version.
  const file = label(fileName)?.split(': ').at(-1) ?? '';
  const [, name = file, version] = /^(.+?)[-:](\d[\w.+-]*?)(?:\.min)?(?:\.[a-z]{2,5})?$/.exec(file) ?? [];
  const [, coordinates, release] =
    ids.map((id) => /^\(?([^:\s]+:[^:\s/]+):([^:)]+)\)?$/.exec(id)).find(Boolean) ?? [];
  return statedPackage({
    purl: ids.find((id) => id.startsWith('pkg:')),
    path: sourcePath(label(filePath)?.split('?')[0]).path,
    ...(ids.some((id) => id.startsWith('pkg:'))
      ? { name }
      : { name: coordinates ?? name, version: release ?? version, ecosystem: coordinates && 'maven' }),
  });
}

function findingOf(assetKey: string, flaw: JsonObject, affected: AffectedPackage): ScannerFinding | null {
  const name = label(flaw['name']);
  if (name === null) return null;
  const { cvssv2, cvssv3, cvssv4 } = flaw;
  const metrics = METRICS.map(([metric, field]) => `${metric}:${asText(at(cvssv3, field))?.charAt(0) ?? ''}`);
  const vector = metrics.some((metric) => metric.endsWith(':'))
    ? null
    : [`CVSS:${at(cvssv3, 'version') === '3.0' ? '3.0' : '3.1'}`, ...metrics].join('/');
  const scores = [at(cvssv3, 'baseScore'), at(cvssv4, 'baseScore'), at(cvssv2, 'score'), flaw['cvssScore']];
  const advisory = statedAdvisory({
    id: /^\d+$/.test(name) ? `NPM-${name}` : name,
    description: flaw['description'],
    cwes: flaw['cwes'],
    rating: flaw['severity'],
    // Java prints 9.8 as 9.800000190734863.
    cvss: scores.map((score, index) => ({
      score: Number(score ?? NaN).toFixed(1),
      vector: index === 0 ? vector : null,
    })),
  });
  const matched = asObjects(flaw['vulnerableSoftware'])
    .map(({ software }) => software)
    .filter((software) => [true, 'true'].some((yes) => at(software, 'vulnerabilityIdMatched') === yes));
  const fixedVersions = asTexts(matched.map((software) => at(software, 'versionEndExcluding')));
  return packageFinding(assetKey, advisory, { ...affected, fixedVersions });
}
