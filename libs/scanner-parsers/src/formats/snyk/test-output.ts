import { asObjects, asText, at, checkLimit, type JsonObject } from '@trisage/text-streams';
import { imageAsset, newAsset, projectName } from '../../common/assets';
import { architectureOf } from '../../common/extent';
import type { ListDocument, ListItem, ListReader } from '../../common/json-lists';
import { fileLocation } from '../../common/locations';
import { packageFinding } from '../../common/package-finding';
import { SEVERITIES } from '../../common/ratings';
import type { ReportBuilder } from '../../common/report-builder';
import type { StatedSuppression } from '../../common/report-suppression';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import { distroRatingOf } from '../../detection/stated';
import type { Extent, ScannedAsset, ScannerFinding } from '../../types';

const IMAGE_PREFIX = 'docker-image|';

type Entries = Map<string, { finding: ScannerFinding; line: number; ignored: StatedSuppression | null }>;

/** Reads what `snyk test` and `snyk container test` print. An image's applications belong to the image. */
export class TestReader implements ListReader {
  readonly lists = ['vulnerabilities', 'filtered.ignore', 'applications'];
  /** Snyk repeats an entry for each path to its package, and names the project's file only afterwards. */
  private readonly entries: Entries = new Map();

  constructor(private readonly report: ReportBuilder) {}

  read(item: JsonObject, { list, line, document: { key } }: ListItem): void {
    if (list !== 'applications') return this.note(this.entries, key, item, line, list === 'filtered.ignore');
    const entries: Entries = new Map();
    for (const entry of asObjects(item['vulnerabilities'])) this.note(entries, key, entry, line, false);
    for (const entry of asObjects(at(item, 'filtered', 'ignore'))) this.note(entries, key, entry, line, true);
    this.flush(entries, item);
  }

  endDocument({ key, fields, counts }: ListDocument): boolean {
    if (!counts.has('vulnerabilities')) {
      if (fields['ok'] === false && 'error' in fields) this.report.markIncomplete('failed');
      if (this.entries.size === 0 && counts.size === 0) return false;
    }
    const file = this.flush(this.entries, fields);
    const asset = assetOf(fields);
    const threshold = SEVERITIES.findIndex((severity) => severity === fields['severityThreshold']);
    const extent: Extent = {
      severities:
        threshold < 0 || SEVERITIES[threshold] === 'low' ? undefined : SEVERITIES.slice(0, threshold + 1),
      architecture: architectureOf(fields['platform']),
      // A project's name can stand for several manifests, and an image's applications can be left out.
      scannedFiles: asset.kind === 'project' && file ? [file] : undefined,
      classes: asset.kind === 'image' && !counts.has('applications') ? ['system-package'] : undefined,
      // A project whose dependencies were not resolved has none either.
      isUnproven: fields['dependencyCount'] === 0 ? true : undefined,
    };
    this.report.cover(key, asset, { extent, reachable: counts.has('vulnerabilities') });
    return true;
  }

  private note(
    entries: Entries,
    assetKey: string,
    entry: JsonObject,
    line: number,
    isIgnored: boolean,
  ): void {
    if (entry['type'] === 'license') return this.report.warnings.add('Licence findings left out', line);
    const id = label(entry['id']);
    if (id === null) return this.report.warnings.add('Findings skipped for having no id', line);
    const identity = [id, label(entry['name']), label(entry['version'])].join('\n');
    // One path that is not ignored keeps the finding open.
    const known = entries.get(identity);
    if (known && (isIgnored || !known.ignored)) return;
    const ignored = isIgnored ? suppressionOf(entry) : null;
    checkLimit(
      'assetFindings',
      entries.set(identity, { finding: findingOf(assetKey, id, entry), line, ignored }).size,
    );
  }

  /** Returns the project's file. */
  private flush(entries: Entries, project: JsonObject): string | null {
    const file = label(project['displayTargetFile'] ?? project['targetFile']);
    const path = file && fileLocation(file);
    for (const { finding, line, ignored } of entries.values())
      this.report.add(
        [{ ...finding, package: finding.package && { ...finding.package, path } }],
        line,
        ignored,
      );
    entries.clear();
    return path;
  }
}

function assetOf(project: JsonObject): ScannedAsset {
  const [name, path] = [label(project['projectName']), label(project['path'])];
  if (!name?.startsWith(IMAGE_PREFIX) && !project['docker'])
    return newAsset('project', name ?? projectName(path));
  // Snyk repeats the end of the image's name after its tag: `acme/shop:1.2/shop`.
  const reference = path?.replace(/^(.*\/[^/]*[:@][^/]*|[^/]*:(?!\d+\/)[^/]*)\/.*$/, '$1');
  return imageAsset([reference, name?.replace(IMAGE_PREFIX, '')], null);
}

function suppressionOf(entry: JsonObject): StatedSuppression {
  const [rule] = asObjects(at(entry, 'filtered', 'ignored'));
  const state = rule?.['reasonType'] === 'not-vulnerable' ? 'dismissed' : undefined;
  return { called: 'ignored in Snyk', reason: rule?.['reason'], state };
}

function findingOf(assetKey: string, id: string, entry: JsonObject): ScannerFinding {
  const { identifiers, fixedIn } = entry;
  const ecosystem = asText(entry['packageManager'])?.split(':')[0];
  const isSystem = entry['language'] === 'linux';
  const name = label(entry['name'] ?? entry['packageName']);
  const advisory = statedAdvisory({
    id,
    otherIds: [at(identifiers, 'CVE'), at(identifiers, 'GHSA')],
    title: entry['title'],
    description: entry['description'],
    cwes: [at(identifiers, 'CWE'), entry['malicious'] === true ? 'CWE-506' : null].flat(),
    rating: entry['severityWithCritical'] ?? entry['severity'],
    cvss: [{ score: entry['cvssScore'], vector: entry['CVSSv3'] }],
  });
  const distroRating = isSystem ? distroRatingOf(entry['relativeImportance'], ecosystem) : null;
  const fixState = Array.isArray(fixedIn) && fixedIn.length === 0 ? 'not_fixed' : undefined;
  return packageFinding(
    assetKey,
    { ...advisory, distroRating, fixState },
    // A system package is named `source/binary`.
    statedPackage({
      name: isSystem ? name?.split('/').at(-1) : name,
      version: entry['version'],
      ecosystem,
      fixed: fixedIn,
    }),
  );
}
