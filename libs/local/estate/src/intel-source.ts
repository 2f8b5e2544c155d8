import {
  type AdvisoryLookup,
  digestOf,
  type Intel,
  type KnownFix,
  knownFixOf,
  needsSsvc,
} from '@trisage/finding-model';
import { claimOfRecord, claimOfText, type ProductClaim } from '@trisage/advisory-matching';
import type { OverlaidCatalog } from '@trisage/local/overlay';
import type { Advisories } from '@trisage/server/catalog';
import type { Clock } from '@trisage/server/platform';
import { scoreInputsOf, type Signals, type SlaChoice } from '@trisage/tris-scoring';

/** The catalog's intelligence, in the shape that findings are scored from. */
export class IntelSource {
  constructor(
    private readonly catalog: OverlaidCatalog,
    private readonly clock: Clock,
  ) {}

  get packageAdvisories(): Advisories {
    return this.catalog.advisories;
  }

  readonly advisories: AdvisoryLookup = (names) => this.catalog.cvesOfAdvisories(names);

  /** The intelligence on these CVEs, added to what is known already, with what the policies need. */
  async load(cveIds: Iterable<string>, known?: Intel, policies: readonly SlaChoice[] = []): Promise<Intel> {
    const ids = [...new Set(cveIds)];
    const intel = await this.withSignals(ids, known);
    const missing = needsSsvc(policies) ? ids.filter((id) => !intel.ssvc?.has(id)) : [];
    if (missing.length === 0) return intel;
    const records = await this.catalog.findAll(missing);
    const loaded = missing.map((id) => [id, records.get(id)?.record.ssvc ?? null] as const);
    return { ...intel, ssvc: new Map([...(intel.ssvc ?? []), ...loaded]) };
  }

  /** Adds the fixed versions of the CVEs that are not there yet. Full records are costly, so few are asked for. */
  async addFixes(cveIds: readonly string[], known: Map<string, KnownFix | null>): Promise<void> {
    const missing = [...new Set(cveIds)].filter((id) => !known.has(id));
    if (missing.length === 0) return;
    const records = await this.catalog.findAll(missing);
    for (const id of missing) known.set(id, knownFixOf(records.get(id)));
  }

  /** The products that each CVE is said to affect, by its record and by whoever entered it. */
  async claimsOf(ids: readonly string[]): Promise<Map<string, ProductClaim[]>> {
    const recorded = await this.catalog.productsOf(ids);
    const entered = new Map(
      (await this.catalog.entries()).map(({ id, affectedProducts }) => [id, affectedProducts]),
    );
    return new Map(
      ids.map((id) => [
        id,
        [...(entered.get(id) ?? []).map(claimOfText), ...(recorded.get(id) ?? []).map(claimOfRecord)],
      ]),
    );
  }

  /** Who reports each exploited CVE as that. */
  async exploited(): Promise<Map<string, string>> {
    const sources = new Map((await this.catalog.marks()).map(({ cveId }) => [cveId, 'a mark made here']));
    for (const [list, name] of [
      ['vulncheck', 'VulnCheck KEV'],
      ['enisa', 'ENISA'],
      ['kev', 'CISA KEV'],
    ] as const)
      for (const id of (await this.catalog.listedBy(list, null)).keys()) sources.set(id, name);
    return sources;
  }

  revision(): Promise<number> {
    return this.catalog.revision();
  }

  /** For each CVE, a text that changes whenever a score, a deadline or a fixed version could. */
  async digestsOf(ids: readonly string[], { signals }: Intel): Promise<Map<string, string>> {
    const records = await this.catalog.recordDigestsOf(ids);
    return new Map(
      ids.map((id) => {
        const known = signals.get(id);
        return [id, digestOf([known && scoreInputsOf(known), records.get(id)])];
      }),
    );
  }

  private async withSignals(ids: readonly string[], known?: Intel): Promise<Intel> {
    const missing = ids.filter((id) => !known?.signals.has(id));
    if (known && missing.length === 0) return known;
    // An import asks hundreds of times, so its one map grows and is never copied.
    const signals = (known?.signals ?? new Map()) as Map<string, Signals>;
    for (const [id, loaded] of await this.catalog.signalsOf(missing)) signals.set(id, loaded);
    return {
      ...known,
      asOf: this.clock.today(),
      signals,
    };
  }
}
