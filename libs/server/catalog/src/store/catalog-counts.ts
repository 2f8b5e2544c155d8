import { queryOne, type Sql } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';

export interface CatalogCounts {
  /** Rejected ones included. */
  cves: number;
  rejected: number;
  kev: number;
  withEpss: number;
  withExploit: number;
  /** Those with EPSS, a KEV entry or a public exploit. */
  enriched: number;
  /** Rejected ones left out. */
  bands: Record<Band, number>;
}

type Figure = Exclude<keyof CatalogCounts, 'bands'> | Band;

/** Counting all at once would hold up every lookup on the embedded database. */
const PAGE_SIZE = 25_000;

const COUNTED: Record<Figure, string> = {
  cves: 'true',
  rejected: 'rejected',
  kev: 'is_kev',
  withEpss: 'epss IS NOT NULL',
  withExploit: 'has_exploit',
  enriched: 'epss IS NOT NULL OR is_kev OR has_exploit',
  ACT: "band = 'ACT' AND NOT rejected",
  ATTEND: "band = 'ATTEND'",
  TRACK: "band = 'TRACK'",
  MONITOR: "band = 'MONITOR' AND NOT rejected",
};
const FIGURES = Object.keys(COUNTED) as Figure[];

const COUNT_PAGE = `
  SELECT max(cve_key) AS "lastKey",
    ${FIGURES.map((figure) => `count(*) FILTER (WHERE ${COUNTED[figure]}) AS "${figure}"`).join(', ')}
  FROM (SELECT * FROM cve_score WHERE cve_key > $1 ORDER BY cve_key LIMIT $2) page`;

export async function readCounts(sql: Sql, pageSize = PAGE_SIZE): Promise<CatalogCounts> {
  const sums = Object.fromEntries(FIGURES.map((figure) => [figure, 0])) as Record<Figure, number>;
  for (let after: number | null = -1; after !== null;) {
    const page: typeof sums & { lastKey: number | null } = await queryOne(sql, COUNT_PAGE, [after, pageSize]);
    for (const figure of FIGURES) sums[figure] += page[figure];
    after = page.cves === pageSize ? page.lastKey : null;
  }
  const { ACT, ATTEND, TRACK, MONITOR, ...totals } = sums;
  return { ...totals, bands: { ACT, ATTEND, TRACK, MONITOR } };
}
