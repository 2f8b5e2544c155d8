import { runSteps } from '@trisage/collections';
import {
  type Asset,
  AssetDirectory,
  type AssetEvent,
  type FindingDraft,
  nameAssets,
  newAsset,
  type Observation,
  matchReportToAssets,
  type PreparedReport,
  replayHistory,
  type ReportOptions,
} from '@trisage/finding-model';

/** The findings that some reports would give an empty store, worked out in memory by the same rules. */
export class ReportFindings {
  private readonly directory = new AssetDirectory();
  private readonly assets = new Map<number, { asset: Asset; events: AssetEvent[] }>();
  private readonly observations: Observation[] = [];
  /** A server may still know an asset by its former name. */
  readonly formerNames = new Map<number, string | undefined>();
  private lastId = 0;

  /** Returns warnings. */
  add(report: PreparedReport, options: ReportOptions): string[] {
    const { covered, warnings } = nameAssets(report, options);
    const scans = runSteps(
      matchReportToAssets(report, covered, options, this.directory, (ref) => {
        this.formerNames.set(++this.lastId, ref.formerName);
        return newAsset(this.lastId, ref.kind, ref);
      }),
    );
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
    return warnings;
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
