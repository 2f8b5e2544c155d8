import type { AdvisorySource } from '@trisage/advisory-matching';
import { inBatches } from '@trisage/collections';
import { compareCveIds, type Ssvc } from '@trisage/cve-model';
import type {
  AdvisoryLookup,
  AssetRef,
  KnownAsset,
  KnownFinding,
  RuleException,
} from '@trisage/finding-model';
import { briefOf, type Catalog, type Freshness } from '@trisage/server/catalog';
import type { Signals, SlaChoice } from '@trisage/tris-scoring';
import { type CveNotes, notesOf } from './listed-finding';

const IDS_BETWEEN_CHECKS = 10_000;

/** What ranking needs to know. */
export interface RankIntel {
  freshness(): Promise<Freshness>;
  /** An id that it leaves out is scored as unknown. */
  signalsOf(ids: readonly string[]): Promise<Map<string, Signals>>;
  notesOf(ids: readonly string[]): Promise<Map<string, CveNotes>>;
  cvesOfAdvisories: AdvisoryLookup;
  /** Only an SLA policy needs these, and only a server has policies. */
  ssvcOf?(ids: readonly string[]): Promise<Map<string, Ssvc>>;
  slaPolicies?(): Promise<SlaChoice[]>;
  /** For matching SBOMs. Without it, none are loaded. */
  advisories?: AdvisorySource;
  /** Only a server knows assets. It answers in the order of `refs`. */
  estateOf?(
    refs: readonly AssetRef[],
  ): Promise<{ assets: (KnownAsset | undefined)[]; exceptions: RuleException[] }>;
  /** Each asset's findings that have one of these names and are not fixed. Undefined for an unknown asset. */
  presentFindingsOf?: (
    refs: readonly AssetRef[],
    names: readonly string[],
  ) => Promise<(KnownFinding[] | undefined)[]>;
}

/** A long list takes a while, so `stopping` is heeded between reads. */
export function catalogIntel(catalog: Catalog, stopping: AbortSignal): RankIntel {
  return {
    freshness: () => catalog.freshness(),
    advisories: catalog.advisories,
    cvesOfAdvisories: (names) => catalog.cvesOfAdvisories(names),
    async signalsOf(ids) {
      const signals = new Map<string, Signals>();
      // In the catalog's order, so that each batch reads neighbouring rows.
      for (const batch of inBatches(ids.toSorted(compareCveIds), IDS_BETWEEN_CHECKS)) {
        stopping.throwIfAborted();
        for (const [id, found] of await catalog.signalsOf(batch)) signals.set(id, found);
      }
      return signals;
    },
    async ssvcOf(ids) {
      const found = [...(await catalog.findAll(ids))];
      return new Map(found.flatMap(([id, { record }]) => (record.ssvc ? [[id, record.ssvc]] : [])));
    },
    async notesOf(ids) {
      stopping.throwIfAborted();
      return new Map([...(await catalog.findAll(ids))].map(([id, intel]) => [id, notesOf(briefOf(intel))]));
    },
  };
}

export const NO_ADVISORIES: AdvisorySource = {
  loadedReleases: async () => [],
  affectedOf: async () => [],
  advisoriesOf: async () => [],
};

/** Answers as an empty catalog does, with no database. */
export const NO_INTEL: RankIntel = {
  freshness: async () => ({
    asOf: null,
    stale: true,
    empty: true,
    kevDate: null,
    epssDate: null,
    warning:
      "The catalog is empty, so findings are ranked by the scanner's ratings alone. Run `trisage sync`, or `trisage sync --from PATH` with downloaded feeds.",
  }),
  signalsOf: async () => new Map(),
  notesOf: async () => new Map(),
  cvesOfAdvisories: async () => new Map(),
};
