import { nameKey, SOURCES, type UseClaim } from '@trisage/actor-intel';
import { findCveIds } from '@trisage/cve-model';
import { asTexts, quoted } from '@trisage/text-streams';
import { InvalidRecord } from '../files/tally';
import { linksIn, withoutLinks, withPlainCveIds } from '../knowledge/prose';

const MATRIX_PAGE = 'https://github.com/BushidoUK/Ransomware-Vulnerability-Matrix';

export interface TableRow {
  product: string;
  cves: string;
  groups: string;
  sources: string;
}

export function claimsOfRow({ product, cves, groups, sources }: TableRow): UseClaim[] {
  const cveIds = findCveIds(withPlainCveIds(cves));
  if (cveIds.length === 0) throw new InvalidRecord(`${quoted(cves)} holds no CVE id`);
  // Stars and pluses are footnote marks.
  const names = asTexts(
    withoutLinks(groups)
      .replace(/[*+`]/g, '')
      .split(/,(?![^(]*\))/),
  ).filter(nameKey);
  if (names.length === 0) throw new InvalidRecord('the row names no group');
  const where = asTexts(withoutLinks(product))
    .map((name) => ` in ${name}`)
    .join('');
  const links = linksIn(sources);

  return names.flatMap((written) => {
    // "First (Second)" and "First/Second" are two names of one group.
    const [actor = written, ...actorAliases] = asTexts(written.split(/[/()]/));
    const url = linkFor([actor, ...actorAliases], links);
    return cveIds.map((cveId) => ({
      source: SOURCES.ransomware,
      basis: 'ransomware-table',
      actor,
      ...(actorAliases.length > 0 && { actorAliases }),
      cveId,
      evidence: `The Ransomware Vulnerability Matrix lists ${written} as exploiting ${cveId}${where}.`,
      url,
    }));
  });
}

/** A row does not say which of several reports is about which group, so the matrix stands in when none names it. */
function linkFor(names: string[], links: string[]): string {
  const naming = links.find((link) => names.some((name) => nameKey(link).includes(nameKey(name))));
  return naming ?? (links.length === 1 ? links[0] : undefined) ?? MATRIX_PAGE;
}
