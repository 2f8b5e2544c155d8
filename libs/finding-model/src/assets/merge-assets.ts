import { distinct, groupBy } from '@trisage/collections';
import { type AssetEvent, inTimeOrder, type Scan, weakestCredentials } from '../reports/scan';
import type { Asset } from './asset';

/** The kept asset with all the other's names. Its own owner and context win. */
export function mergedAsset(kept: Asset, other: Asset): Asset {
  const aliases = distinct([...kept.aliases, other.name, ...other.aliases]).filter(
    (name) => name !== kept.name,
  );
  const declared = { name: kept.name, aliases, addresses: distinct([...kept.addresses, ...other.addresses]) };
  return {
    ...kept,
    ...declared,
    declared,
    owner: kept.owner ?? other.owner,
    tags: distinct([...kept.tags, ...other.tags]),
    context: { ...other.context, ...kept.context },
  };
}

/** Tags scans with the asset that they covered before a merge, so that they cannot close the other asset's findings. */
export function tagPreMergeScans<Event extends AssetEvent>(
  assetId: number,
  events: readonly Event[],
): Event[] {
  const whole = distinct([
    assetId,
    ...events.flatMap((event) => (event.type === 'scan' ? (event.parts ?? []) : [])),
  ]);
  return events.map((event) => (event.type === 'scan' ? { ...event, parts: event.parts ?? whole } : event));
}

/** Joins the two scans that one import made of the merged assets. Apart, the later would close the earlier's findings. */
export function joinScans<Event extends AssetEvent & { importId: number | null }>(
  events: readonly Event[],
): Event[] {
  const keyOf = (event: Event): string =>
    event.type === 'scan' && event.importId !== null
      ? `${event.importId} ${event.scanner}`
      : String(event.id);
  return [...groupBy(events.toSorted(inTimeOrder), keyOf).values()].map((same) =>
    same.reduce((earlier, later) =>
      earlier.type === 'scan' && later.type === 'scan' ? { ...later, ...joined(earlier, later) } : later,
    ),
  );
}

function joined(a: Scan, b: Scan): Partial<Scan> {
  return {
    mayClose: a.mayClose && b.mayClose,
    reachable: a.reachable && b.reachable,
    credentials: weakestCredentials([a, b]),
    parts: distinct([...(a.parts ?? []), ...(b.parts ?? [])]),
    seenAs: [...a.seenAs, ...b.seenAs],
    sections: a.sections && b.sections && [...a.sections, ...b.sections],
    observationIds: [...a.observationIds, ...b.observationIds],
    ...(a.componentLists && { componentLists: [...a.componentLists, ...(b.componentLists ?? [])] }),
  };
}
