import { inBatches } from '@trisage/collections';
import { deadlineOfCve, SEVERITIES } from '@trisage/finding-model';
import type { CveList } from '@trisage/local/cves';
import type { Estate, EstateReader } from '@trisage/local/estate';
import type { Clock } from '@trisage/server/platform';
import { bandOf, choicesFor, type SlaChoice } from '@trisage/tris-scoring';
import type { Exposure } from './entities';

export const CVES_PER_STEP = 200;

export const UNKNOWN_EXPOSURE: Exposure = {
  priority: null,
  score: null,
  slaDueAt: null,
  findings: 0,
  openFindings: 0,
  allFixed: false,
  reopenedAt: null,
};

/** Works out how exposed the estate is to each CVE in the queue. */
export class Exposures {
  constructor(
    private readonly estate: EstateReader,
    private readonly intelSource: Estate['intel'],
    private readonly cves: CveList,
    private readonly clock: Clock,
  ) {}

  /** Leaves out a CVE that neither a finding nor the catalog knows. One with no finding is timed from `starts`, or from now. */
  async of(cveIds: readonly string[], starts?: ReadonlyMap<string, string>): Promise<Map<string, Exposure>> {
    const exposures = new Map<string, Exposure>();
    for (const batch of inBatches(cveIds, CVES_PER_STEP)) {
      for (const { cveId, ...found } of await this.estate.cves.findingsOf(batch))
        exposures.set(cveId, { ...found, priority: bandOf(Math.round(found.score)) });
      const unseen = batch.filter((id) => !exposures.has(id));
      for (const [id, exposure] of await this.byCatalog(unseen, starts)) exposures.set(id, exposure);
    }
    return exposures;
  }

  /** A CVE with no finding has no asset, so only the policies for all assets cover it. */
  async policies(): Promise<SlaChoice[]> {
    return choicesFor(await this.estate.rules.slaPolicies(), []);
  }

  private async byCatalog(
    cveIds: readonly string[],
    starts?: ReadonlyMap<string, string>,
  ): Promise<[string, Exposure][]> {
    if (cveIds.length === 0) return [];
    const choices = await this.policies();
    const intel = await this.intelSource.load(cveIds, undefined, choices);
    const now = this.clock.now().toISOString();
    return (await this.cves.rowsOf(cveIds)).map(({ id, band, severity, remedioScore }) => {
      const cve = {
        id,
        band,
        severity: SEVERITIES.find((known) => known === severity?.toLowerCase()) ?? null,
        internetFacing: null,
      };
      const { dueAt } = deadlineOfCve(choices, cve, intel, starts?.get(id) ?? now);
      return [id, { ...UNKNOWN_EXPOSURE, priority: band, score: remedioScore, slaDueAt: dueAt }];
    });
  }
}
