import { cveIdOfKey, cveKey } from '@trisage/cve-model';
import { storeRecords } from './load-records';
import type { Publishers } from './publishers';
import { pullCve5Records } from './pull-cve5';
import type { SyncRun } from './sync-run';

const MOST_PER_RUN = 500;
const ASK_AGAIN_AFTER_MS = 7 * 86_400_000;
const RETRY_AFTER_MS = 86_400_000;

/**
 * Fills the gaps that matter most: the records of KEV entries, and the issuer's CVSS and CISA's SSVC
 * where NVD has none. It goes by the catalog alone, because asking for the CVEs of the user's findings
 * would tell the publishers what the user is open to.
 */
export async function enrich(run: SyncRun, publishers: Publishers): Promise<void> {
  const { database } = run;
  const { nvdApi, urls, clock } = publishers;
  const gaps = await database.query<{ key: number; lacksNvd: boolean }>(
    `SELECT s.cve_key AS key, t.nvd_modified_at IS NULL AS "lacksNvd"
     FROM cve_score s LEFT JOIN cve_source t USING (cve_key) LEFT JOIN cve_enquiry e USING (cve_key)
     WHERE NOT s.rejected AND (e.asked_at IS NULL OR e.asked_at < $1)
       AND (s.cvss IS NULL OR (s.is_kev AND (t.nvd_modified_at IS NULL OR t.cve5_modified_at IS NULL)))
     ORDER BY e.asked_at NULLS FIRST, s.score DESC, s.cve_key DESC LIMIT $2`,
    [new Date(clock.now().getTime() - ASK_AGAIN_AFTER_MS), MOST_PER_RUN],
  );
  const ids = gaps.map(({ key }) => cveIdOfKey(key));
  const withoutNvd = gaps.filter(({ lacksNvd }) => lacksNvd).map(({ key }) => cveIdOfKey(key));

  if (nvdApi && withoutNvd.length > 0) {
    await run.attempt('nvd', async () =>
      storeRecords(run, 'nvd', await nvdApi.byIds(withoutNvd, run.onSkipFor('nvd'))),
    );
  }
  const cve5Url = urls.cve5;
  if (cve5Url && ids.length > 0)
    await run.attempt('cve5', () => pullCve5Records(run, publishers, cve5Url, ids));

  const outcomes = [...run.outcomes.values()];
  if (!outcomes.some(({ succeeded }) => succeeded)) return;
  // What one publisher failed to answer is backdated, so that it comes up again soon but holds up no others.
  const failed = outcomes.some(({ errors }) => errors.length > 0);
  const backdatedMs = failed ? ASK_AGAIN_AFTER_MS - RETRY_AFTER_MS : 0;
  await database.query(
    `INSERT INTO cve_enquiry SELECT unnest($1::bigint[]), $2 ON CONFLICT (cve_key) DO UPDATE SET asked_at = $2`,
    [ids.map(cveKey), new Date(clock.now().getTime() - backdatedMs)],
  );
}
