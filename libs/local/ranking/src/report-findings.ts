import type { Matcher, UncheckedReason } from '@trisage/advisory-matching';
import { distinct, runSteps } from '@trisage/collections';
import {
  type AdvisoryLookup,
  type Asset,
  AssetDirectory,
  type AssetEvent,
  type AssetRef,
  type AssetScan,
  currentObservationIds,
  type FindingDraft,
  matchReportToAssets,
  nameAssets,
  newAsset,
  type Observation,
  type PreparedReport,
  replayHistory,
  ReportMatcher,
  type ReportOptions,
  resolvedFlaws,
} from '@trisage/finding-model';

export interface AddedReport {
  /** With its components' matches, and the CVEs that its advisories stand for. */
  report: PreparedReport;
  /** Null unless components were matched. `missing` are the ecosystems and releases whose advisories are not loaded. */
  matching: { checked: number; missing: string[]; systemUnchecked: UncheckedReason | null } | null;
}

/** The findings that some reports would give an empty store, worked out in memory by the same rules. */
export class ReportFindings {
  private readonly directory = new AssetDirectory();
  private readonly assets = new Map<number, { asset: Asset; events: AssetEvent[] }>();
  private readonly observations: Observation[] = [];
  /** A server may still know an asset by its former name. */
  private readonly formerNames = new Map<number, string | undefined>();
  private lastId = 0;

  constructor(
    private readonly matcher: Matcher,
    private readonly cvesOfAdvisories: AdvisoryLookup,
  ) {}

  async add(parsed: PreparedReport, options: ReportOptions & { match?: boolean }): Promise<AddedReport> {
    const { covered, warnings } = nameAssets(parsed, options);
    const placed = runSteps(
      matchReportToAssets(parsed, covered, options, this.directory, (ref) => {
        this.formerNames.set(++this.lastId, ref.formerName);
        return newAsset(this.lastId, ref.kind, ref);
      }),
    );
    const lists = new ReportMatcher(parsed, this.matcher, { ...options, importId: 0 });
    const scans: AssetScan[] = [];
    for (const one of placed) {
      const { placed: matched } = await lists.add(one);
      scans.push(matched, ...(matched.further ?? []).map((further) => ({ ...matched, ...further })));
    }
    const matched = lists.withMatches();
    const report = {
      ...matched,
      warnings: [...matched.warnings, ...warnings],
      flaws: await resolvedFlaws(matched, this.cvesOfAdvisories),
    };
    for (const { asset, scan, sightings } of scans) {
      const observationIds = sightings().flatMap((sighting) => {
        const flaw = report.flaws.get(sighting.flawDigest);
        return flaw ? this.observations.push({ ...sighting, flaw, id: this.observations.length }) - 1 : [];
      });
      const entry = this.assets.get(asset.id) ?? { asset, events: [] };
      this.assets.set(asset.id, entry);
      // Everything that any of the reports shows is ranked; one does not close another's findings.
      entry.events.push({ ...scan, id: ++this.lastId, mayClose: false, observationIds });
    }
    return {
      report,
      matching: lists.hasMatched
        ? {
            checked: lists.counts.checked,
            missing: [...lists.missing].sort(),
            systemUnchecked: lists.systemUnchecked,
          }
        : null,
    };
  }

  /** `givenName` is the one that a person gave, which may be that of any kind of asset. */
  refOf({ id, kind, name, aliases, addresses }: Asset, givenName?: string): AssetRef {
    return {
      kind,
      name,
      aliases,
      addresses,
      anyKind: name === givenName,
      formerName: this.formerNames.get(id),
    };
  }

  /** Where its package was found, or the file that it is in. */
  filesOf({ history }: FindingDraft, { kind }: Asset): string[] {
    const files = currentObservationIds(history).flatMap((id) => {
      const { package: found, location } = this.observations[id] as Observation;
      return (found ? found.path : kind !== 'host' && kind !== 'site' && location) || [];
    });
    return distinct(files);
  }

  drafts(): { asset: Asset; drafts: FindingDraft[] }[] {
    const observation = (id: number): Observation => this.observations[id] as Observation;
    return [...this.assets.values()].map(({ asset, events }) => {
      const result = replayHistory(
        { asset, findings: [], observation, nextFindingId: () => ++this.lastId },
        events,
      );
      return { asset: result.asset, drafts: result.findings.map(({ draft }) => draft) };
    });
  }
}
