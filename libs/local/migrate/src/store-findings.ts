import { distinct, groupBy, latestOf, maxBy } from '@trisage/collections';
import {
  AssetDirectory,
  type AssetRef,
  digestOf,
  type PreparedReport,
  ReportFlaws,
  type Sighting,
  sightingOf,
} from '@trisage/finding-model';
import type { EstateReader, NewManualFinding } from '@trisage/local/estate';
import { type ScannerFinding, summarise } from '@trisage/scanner-parsers';
import type { PlacedFinding, PlacedScan } from './place-findings';
import { planTriage, sharedDecision, type Terms } from './plan-triage';

/** The stored finding of each item that has been brought over. */
export async function findingIdsOf(
  estate: EstateReader,
  items: readonly PlacedFinding[],
): Promise<Map<PlacedFinding, number>> {
  const refOf = ({ asset }: PlacedFinding): AssetRef => ({ ...asset, name: asset.name ?? '' });
  const refs = [
    ...new Map(
      items.filter(({ isManual }) => !isManual).map((item) => [item.asset.name, refOf(item)]),
    ).values(),
  ];
  const directory = new AssetDirectory(await estate.assets.matching(refs));
  const assetIds = new Map(refs.map((ref) => [ref.name, directory.find(ref)?.id]));
  const ids = new Map<string, number>();
  const filter = {
    assetIds: distinct([...assetIds.values()].flatMap((id) => id ?? [])),
    state: 'all',
  } as const;
  for await (const batch of estate.findings.batches(filter))
    for (const { id, assetId, history } of batch)
      for (const key of history.migrationKeys ?? []) ids.set(`${assetId} ${key}`, id);
  // The key of one that is entered by hand names the other tool's item, whichever asset has it now.
  if (items.some(({ isManual }) => isManual))
    for await (const batch of estate.findings.batches({ scanner: 'manual', state: 'all' }))
      for (const { id, history } of batch) for (const key of history.migrationKeys ?? []) ids.set(key, id);
  return new Map(
    items.flatMap((item) => {
      const id = ids.get(item.isManual ? item.key : `${assetIds.get(item.asset.name ?? '')} ${item.key}`);
      return id === undefined ? [] : [[item, id] as const];
    }),
  );
}

export function entryOf(item: PlacedFinding, terms: Terms): NewManualFinding {
  const [{ asset, finding, key }, { now }] = [item, terms];
  const { decision } = planTriage([item], undefined, [], terms);
  return {
    asset: { ...asset, name: asset.name ?? '', anyKind: true },
    fields: finding,
    foundAt: finding.firstSeenAt && finding.firstSeenAt < now ? finding.firstSeenAt : now,
    migrationKey: key,
    decision: decision && { ...decision, knownKevIds: [] },
  };
}

/** The report that the scan's scanner would have written. It holds only some of the findings, so it closes none. */
export function reportOf(scan: PlacedScan, now: string): PreparedReport {
  const flaws = new ReportFlaws();
  const findings: ScannerFinding[] = [];
  const assets = [...groupBy(scan.findings, ({ asset }) => asset.name).values()].flatMap((items) => {
    const sightings = [...groupBy(items, ({ key }) => key)].flatMap(([migrationKey, copies]): Sighting[] => {
      const first = maxBy(copies, ({ finding }) => -Date.parse(finding.firstSeenAt ?? now));
      if (!first) return [];
      // Until the decision itself is stored, this keeps an old finding from counting as a breach.
      const decision = sharedDecision(copies, now);
      const finding: ScannerFinding = {
        ...first.finding,
        ...(decision && {
          suppression: { state: decision.state, statement: decision.reason },
          isCounted: true,
        }),
      };
      findings.push(finding);
      const sighting = sightingOf(finding, flaws.of(finding));
      const { isLocationPartial } = first;
      return [
        { ...sighting, migrationKey, isLocationPartial, digest: digestOf([sighting.digest, migrationKey]) },
      ];
    });
    const asset = items.at(-1)?.asset;
    if (!asset) return [];
    const coverage = {
      asset,
      scannedAt: null,
      reachable: true,
      credentials: null,
      extent: { isIncomplete: true } as const,
    };
    return { coverage, items: sightings.length, sightings: () => sightings };
  });
  const latest = latestOf([scan.at ?? now, ...findings.map(({ firstSeenAt }) => firstSeenAt)]);
  return {
    format: scan.format,
    tool: scan.tool,
    policy: null,
    scannedAt: latest !== null && latest < now ? latest : now,
    summary: summarise({ findings }),
    warnings: [],
    flaws: flaws.byDigest,
    assets,
  };
}
