import { Matcher, type ProductClaim, versionFilterOf } from '@trisage/advisory-matching';
import { distinct } from '@trisage/collections';
import { parsePurl } from '@trisage/scanner-parsers';
import type { Advisories } from '@trisage/server/catalog';
import { Conditions, invalid, type Sql } from '@trisage/server/platform';
import { selectComponents, type StoredComponent } from '../tables/components.table';

export interface ComponentFilter {
  /** Words in the name, the source package, the package URL or the CPE name. */
  q?: string;
  /** Or any advisory's id. */
  cve?: string;
  /** A version, or a range such as `>=2.0, <2.17.1`. */
  version?: string;
  checked?: boolean;
  /** Only those that one of these could mean. */
  claims?: readonly ProductClaim[];
}

/** The stored components that pass, whether or not an asset has them. Null when nothing is filtered. */
export async function filterComponents(
  sql: Sql,
  advisories: Advisories,
  { q, cve, version, checked, claims }: ComponentFilter,
): Promise<StoredComponent[] | null> {
  if ([q, cve, version, checked, claims].every((given) => given === undefined)) return null;
  const isInRange = version === undefined ? undefined : versionFilterOf(version);
  if (isInRange === null)
    throw invalid('version', 'version must be a version, or a range such as ">=2.0, <2.17.1".');
  const about = cve === undefined ? undefined : await advisories.about(cve);
  const names = distinct(claims?.flatMap((claim) => claim.names) ?? []);
  const namesOne = (value: string): string =>
    `EXISTS (SELECT FROM json_array_elements_text(${value}::json -> 1) AS name WHERE strpos(search, name) > 0)`;
  const conditions = new Conditions()
    .given(
      about?.flatMap(({ packages }) => packages),
      (value) => `package = ANY(${value})`,
    )
    .given(
      claims && JSON.stringify([distinct(claims.flatMap(({ products }) => products)), names]),
      (value) =>
        `product = ANY(ARRAY(SELECT json_array_elements_text(${value}::json -> 0)))${names.length > 0 ? ` OR ${namesOne(value)}` : ''}`,
    )
    .given(
      checked === undefined ? undefined : await advisories.loadedReleases(),
      (value) => `(release = ANY(${value})) IS ${checked ? '' : 'NOT '}TRUE`,
    );
  for (const word of q?.toLowerCase().split(/\s+/) ?? [])
    conditions.given(word, (value) => `strpos(search, ${value}) > 0`);

  const found = (await selectComponents(sql, conditions.where, conditions.values)).filter(
    ({ component }) => isInRange?.(component.version, parsePurl(component.purl)?.type ?? null) ?? true,
  );
  if (!about) return found;
  const ids = new Set(about.map(({ id }) => id));
  const matches = await new Matcher(advisories).match(found.map(({ component }) => component));
  return found.filter((_, at) => matches[at]?.advisoryIds.some((id) => ids.has(id)));
}
