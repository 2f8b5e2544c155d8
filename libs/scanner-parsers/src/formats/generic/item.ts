import { asArray, asObject, asText, asTexts, checkLimit, type JsonObject } from '@trisage/text-streams';
import { hostAsset, newAsset } from '../../common/assets';
import { portLocation } from '../../common/locations';
import { NO_PACKAGE, packageFinding } from '../../common/package-finding';
import type { ItemStatus, ReportBuilder } from '../../common/report-builder';
import { sourceFinding } from '../../common/source-finding';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label, solutionText, wholeNumber } from '../../common/texts';
import { pathLocation } from '../../common/web-sites';
import { withDetection } from '../../detection/detect';
import type { ScannerFinding } from '../../types';

/** The key of the unnamed asset, which has the findings that name no endpoint. */
export const PROJECT = '';

// A spreadsheet writes these in its user's language.
const TRUE = /^(?:t|true|y|yes|1|wahr|vrai|verdadero|vero|waar|verdadeiro)$/i;
const FALSE = /^(?:f|false|n|no|0|falsch|faux|falso|onwaar)$/i;

/** A keyword as people type it. */
const word = (value: unknown): string =>
  asText(typeof value === 'boolean' ? String(value) : value)
    ?.normalize('NFKC')
    .replace(/\.$/, '') ?? '';

const says = (pattern: RegExp, value: unknown): boolean => pattern.test(word(value));

export function statusOf(item: JsonObject): ItemStatus {
  if (says(TRUE, item['false_p'])) return { called: 'false positive', state: 'dismissed' };
  if (says(TRUE, item['is_mitigated'])) return 'fixed';
  if (!says(FALSE, item['active'])) return null;
  const why = ['risk_accepted', 'out_of_scope', 'duplicate'].find((field) => says(TRUE, item[field]));
  return { called: why?.replaceAll('_', ' ') ?? 'inactive', state: 'accepted' };
}

/** One finding for each endpoint, whose host it adds to the report. */
export function findingsOf(item: JsonObject, report: ReportBuilder, line: number): ScannerFinding[] {
  const finding = findingOf(item);
  if (!finding) return report.warnings.skip('Findings skipped for having no title', line);
  const stated = asArray(item['endpoints']);
  checkLimit('assets', stated.length);
  const endpoints = stated.flatMap(
    (one) => endpointOf(one) ?? report.warnings.skip('Endpoints left out for naming no host', line),
  );
  if (endpoints.length === 0) {
    report.cover(PROJECT, newAsset('project', null));
    return [finding];
  }
  // A flaw in a file is one finding on a host, at however many endpoints it shows.
  const places = new Map(endpoints.map((one) => [`${one.host} ${finding.location || one.location}`, one]));
  return [...places.values()].map(({ host, location }) => {
    if (!report.covers(host)) report.cover(host, hostAsset([host]));
    return { ...finding, assetKey: host, location: finding.location || location };
  });
}

function findingOf(item: JsonObject): ScannerFinding | null {
  const ids = [item['cve'], item['vulnerability_ids']].flatMap(asTexts);
  const title = label(item['title']) ?? label(ids[0]);
  if (title === null) return null;
  const isPackage = label(item['component_name'] ?? item['purl']) !== null;
  // People give one title to several flaws.
  const ownId = label([title, ...ids.slice(0, 1).filter((id) => !title.includes(id))].join(' '));
  const advisory = statedAdvisory({
    id: (isPackage ? label(ids[0]) : null) ?? label(item['vuln_id_from_tool']) ?? ownId ?? title,
    otherIds: ids,
    title,
    description: asTexts([item['description'], item['impact']]).join('\n\n'),
    cwes: wholeNumber(asText(item['cwe'])) ?? item['cwe'],
    rating: word(item['severity']),
    cvss: ['cvssv3', 'cvssv4'].map((name) => ({ score: item[`${name}_score`], vector: item[name] })),
  });
  const { file_path: file, mitigation } = item;
  if (isPackage) {
    const { component_name: name, component_version: version, fix_version: fixed, purl, purl_type } = item;
    const finding = packageFinding(
      PROJECT,
      advisory,
      statedPackage({ name, version, fixed, purl, ecosystem: purl_type, path: file }),
    );
    return { ...finding, solution: solutionText(mitigation) ?? finding.solution };
  }
  if (label(file) !== null) {
    const hit = { file, line: item['line'], fingerprint: item['unique_id_from_tool'], solution: mitigation };
    return sourceFinding(PROJECT, advisory, hit);
  }
  const finding = { ...packageFinding(PROJECT, advisory, NO_PACKAGE), solution: solutionText(mitigation) };
  return withDetection(finding, { unrated: advisory.unrated });
}

/** From a URL, with or without its scheme, or from its parts. */
function endpointOf(stated: unknown): { host: string; location: string } | null {
  const parts = asObject(stated);
  const written = label(parts ? parts['host'] : stated)?.replace(/^(?:[a-z][\w+.-]*:)?\/\//i, '') ?? '';
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(written);
  // With a scheme that has no port of its own, the URL keeps `:80`.
  const text = `any://${isBareIpv6 ? `[${written}]` : written}`;
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url?.hostname) return null;
  if (parts) url.pathname = label(parts['path']) ?? '';
  const port = wholeNumber(asText(parts?.['port']) ?? url.port);
  const path = pathLocation(url).replace(/^\/$/, '');
  return {
    host: url.hostname.toLowerCase().replace(/^\[|\]$/g, ''),
    location: path
      ? `${port && port !== 80 && port !== 443 ? `:${port}` : ''}${path}`
      : portLocation(port, null),
  };
}
