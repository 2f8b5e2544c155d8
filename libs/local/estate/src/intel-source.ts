import {
  type AdvisoryLookup,
  digestOf,
  type Intel,
  type KnownFix,
  knownFixOf,
  needsSsvc,
} from '@trisage/finding-model';
import type { OverlaidCatalog } from '@trisage/local/overlay';
import type { Clock } from '@trisage/server/platform';
import { scoreInputsOf, type Signals, type SlaChoice } from '@trisage/tris-scoring';

/** The catalog's intelligence, in the shape that findings are scored from. */
export class IntelSource {
  constructor(
    private readonly catalog: OverlaidCatalog,
    private readonly clock: Clock,
  ) {}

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
