import { asInstant, asObjects, asText, at, type JsonObject } from '@trisage/text-streams';
import { newAsset } from '../../common/assets';
import type { ListDocument, ListItem, ListReader } from '../../common/json-lists';
import { packageFinding } from '../../common/package-finding';
import type { ItemStatus, ReportBuilder } from '../../common/report-builder';
import { sourceFinding } from '../../common/source-finding';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import type { ScannerFinding } from '../../types';

/** The parameters that leave out none of a project's open issues. */
const WHOLE_LIST = /^(?:version=|limit=|scan_item\.|status=.*open|\w+=$)/;

const isCursor = (parameter: string): boolean => /^(?:starting_after|ending_before)=./.test(parameter);

/** Reads the pages of the REST API's issues. */
export class IssuesReader implements ListReader {
  readonly lists = ['data'];
  /** The cursor of the page that must come next. Null if none must. */
  private awaited: string | null = null;

  constructor(private readonly report: ReportBuilder) {}

  read({ attributes: issue, relationships }: JsonObject, { line }: ListItem): void {
    const project = label(at(relationships, 'scan_item', 'data', 'id'));
    const key = project ?? '';
    this.report.cover(key, newAsset('project', project));
    if (at(issue, 'type') === 'license') return this.report.warnings.add('Licence findings left out', line);
    const firstSeenAt = asInstant(at(issue, 'created_at'));
    const findings = findingsOf(key, issue).map((finding) => ({ ...finding, firstSeenAt }));
    if (findings.length === 0) this.report.warnings.add('Issues skipped for having no id', line);
    else this.report.add(findings, line, statusOf(issue));
  }

  endDocument({ fields: { links }, counts }: ListDocument): boolean {
    if (!counts.has('data')) return false;
    const [own, next] = [parametersOf(at(links, 'self')), parametersOf(at(links, 'next'))];
    // Only its link to itself shows what was asked for.
    if (own.length === 0) this.report.markUnproven();
    else if ((own.find(isCursor) ?? null) !== this.awaited) this.report.markIncomplete('page');
    if (own.some((one) => !WHOLE_LIST.test(one) && !isCursor(one))) this.report.markIncomplete('filtered');
    this.awaited = at(links, 'next') ? (next.find(isCursor) ?? '') : null;
    return true;
  }

  end(): void {
    if (this.awaited !== null) this.report.markIncomplete('page');
  }
}

function parametersOf(link: unknown): string[] {
  return [...new URLSearchParams(asText(link)?.split('?')[1])].map((pair) => pair.join('='));
}

function statusOf(issue: unknown): ItemStatus {
  if (at(issue, 'status') === 'resolved') return 'fixed';
  return at(issue, 'ignored') === true ? { called: 'ignored in Snyk' } : null;
}

function findingsOf(assetKey: string, issue: unknown): ScannerFinding[] {
  const problems = asObjects(at(issue, 'problems')).map((problem) => problem['id']);
  const isCode = at(issue, 'type') === 'code';
  // The key of an issue in code is the hit's, not the rule's.
  const id = label(at(issue, isCode ? 'title' : 'key') ?? problems[0]);
  if (id === null) return [];
  const advisory = statedAdvisory({
    id,
    otherIds: problems,
    title: at(issue, 'title'),
    description: at(issue, 'description'),
    cwes: asObjects(at(issue, 'classes')).map((weakness) => weakness['id']),
    rating: at(issue, 'effective_severity_level'),
    cvss: asObjects(at(issue, 'severities')).map(({ score, vector }) => ({ score, vector })),
  });
  const coordinates = asObjects(at(issue, 'coordinates'));
  const places = coordinates.flatMap((one) => asObjects(one['representations']));
  if (isCode) {
    const source = places.find((place) => place['sourceLocation'])?.['sourceLocation'];
    const hit = {
      file: at(source, 'file'),
      line: at(source, 'region', 'start', 'line'),
      fingerprint: at(issue, 'key'),
    };
    return [sourceFinding(assetKey, advisory, hit)];
  }
  const isFixable = coordinates.some((one) =>
    ['is_upgradeable', 'is_pinnable', 'is_fixable_upstream'].some((flag) => one[flag]),
  );
  const packages = asObjects(places.map((place) => place['dependency']));
  const ecosystem = /^SNYK-([A-Z]+)/.exec(id)?.[1]?.replace(/^JAVA$/, 'maven');
  return (packages.length > 0 ? packages : [{}]).map(
    ({ package_name: name, package_version: version }: JsonObject) =>
      packageFinding(
        assetKey,
        { ...advisory, fixState: isFixable ? 'fixed' : null },
        statedPackage({ name, version, ecosystem }),
      ),
  );
}
