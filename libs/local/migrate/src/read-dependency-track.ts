import { groupBy, latestOf, maxBy } from '@trisage/collections';
import { lineOfTag } from '@trisage/finding-model';
import type { ScannerFinding } from '@trisage/scanner-parsers';
import {
  asInstant,
  asNumber,
  asObjects,
  asText,
  at,
  instantOfSeconds,
  type JsonObject,
} from '@trisage/text-streams';
import { namedAsset } from './place-findings';
import { readItem } from './read-item';
import type { NotCarried, ReadOptions, Source, SourceFinding, SourceScan } from './source';
import type { SourceApi } from './source-api';

const PAGE_SIZE = 100;

export async function readDependencyTrack(api: SourceApi, { namedBy, only }: ReadOptions): Promise<Source> {
  const source: Source = { scans: [], notCarried: [] };
  const projects = (await listOf(api, 'api/v1/project')).filter(
    (one) => only === undefined || one['name'] === only,
  );
  const isActive = (project: JsonObject): boolean => project['active'] !== false;
  for (const project of projects.filter((one) => !isActive(one)))
    source.notCarried.push({ what: nameOf(project), why: 'the project is inactive' });

  const lineOf = ({ uuid, name, version }: JsonObject): unknown =>
    namedBy === 'uuid' ? uuid : `${asText(name)}\0${lineOfTag(asText(version) ?? '')}`;
  for (const versions of groupBy(projects.filter(isActive), lineOf).values()) {
    const latest = maxBy(versions, (one) => timeOf(one['lastBomImport']) ?? '');
    for (const project of versions) {
      if (project === latest)
        source.scans.push(await scanOf(api, project, namedBy === 'uuid', source.notCarried));
      else
        source.notCarried.push({
          what: nameOf(project),
          why: 'a version that was uploaded later replaces it',
        });
    }
  }
  return source;
}

async function scanOf(
  api: SourceApi,
  project: JsonObject,
  isByUuid: boolean,
  notCarried: NotCarried[],
): Promise<SourceScan> {
  const [uuid, name, version] = [
    asText(project['uuid']) ?? '',
    asText(project['name']),
    asText(project['version']),
  ];
  const asset = { ...namedAsset('project', name ?? uuid), attributes: { ...(version && { version }) } };
  const findings: SourceFinding[] = [];
  for (const item of await listOf(api, `api/v1/finding/project/${encodeURIComponent(uuid)}`, {
    suppressed: 'true',
  })) {
    const what = `${nameOf(project)}, ${asText(at(item, 'vulnerability', 'vulnId'))} in ${asText(at(item, 'component', 'name'))}`;
    const state = asText(at(item, 'analysis', 'state'));
    const analysis = state === null ? null : await analysisOf(api, uuid, item);
    const parsed = await findingOf(item, at(analysis, 'analysisJustification'));
    if (!parsed) {
      notCarried.push({ what, why: state === 'RESOLVED' ? 'it is fixed' : 'it names no advisory' });
      continue;
    }
    const { suppression, ...finding } = parsed;
    const details = asText(at(analysis, 'analysisDetails'));
    const called =
      suppression?.state === 'accepted'
        ? 'Suppressed'
        : state === 'NOT_AFFECTED'
          ? 'Not affected'
          : 'A false positive';
    const notes = asObjects(at(analysis, 'analysisComments')).flatMap(({ comment, commenter, timestamp }) => {
      const text = asText(comment);
      return text === null ? [] : { text, author: asText(commenter), at: timeOf(timestamp) };
    });
    findings.push({
      label: what,
      asset: isByUuid ? null : asset,
      finding: { ...finding, firstSeenAt: timeOf(at(item, 'attribution', 'attributedOn')) },
      decision: suppression
        ? {
            state: suppression.state,
            justification: suppression.justification,
            reason: `${called} in Dependency-Track${details ? `: ${details}` : '.'}`,
          }
        : null,
      notes: details && !suppression ? [...notes, { text: details, author: null, at: null }] : notes,
    });
  }
  return {
    name: nameOf(project),
    format: 'dependency-track',
    scanner: 'sbom',
    tool: null,
    scope: isByUuid ? uuid : 'sbom',
    defaultAsset: name ?? uuid,
    at: latestOf([timeOf(project['lastBomImport']), ...findings.map(({ finding }) => finding.firstSeenAt)]),
    findings,
  };
}

/** The API gives a finding as the export does, so the export's reader serves. */
async function findingOf(item: JsonObject, justification: unknown): Promise<ScannerFinding | undefined> {
  const analysis = {
    state: at(item, 'analysis', 'state'),
    isSuppressed: at(item, 'analysis', 'isSuppressed'),
    justification,
  };
  return (await readItem('dependency-track', { findings: [{ ...item, analysis }] })).finding;
}

async function analysisOf(api: SourceApi, project: string, item: JsonObject): Promise<unknown> {
  const uuidOf = (part: string): string => asText(at(item, part, 'uuid')) ?? '';
  const query = { project, component: uuidOf('component'), vulnerability: uuidOf('vulnerability') };
  return (await api.get('api/v1/analysis', query, 404)).body;
}

async function listOf(
  api: SourceApi,
  path: string,
  query: Record<string, string> = {},
): Promise<JsonObject[]> {
  const items: JsonObject[] = [];
  for (let pageNumber = 1; ; pageNumber++) {
    const { body, headers } = await api.get(path, { ...query, pageNumber, pageSize: PAGE_SIZE });
    const total = asNumber(headers['x-total-count']);
    if (total === null || !Array.isArray(body))
      throw api.failure(path, 'the answer is not a list with an X-Total-Count');
    const page = asObjects(body);
    for (const item of page) items.push(item);
    if (items.length >= total) return items;
    if (page.length === 0) throw api.failure(path, `it gave only ${items.length} of ${total} items`);
  }
}

function nameOf({ name, version }: JsonObject): string {
  return [asText(name), asText(version)].filter(Boolean).join(' ');
}

/** Text, or milliseconds since 1970. */
function timeOf(value: unknown): string | null {
  return typeof value === 'number' ? instantOfSeconds(Math.floor(value / 1000)) : asInstant(value);
}
