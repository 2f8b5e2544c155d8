import { lineNameOf } from '../closing/line-scans';
import { isPastPullRequest } from '../closing/lines';
import { type AssetEvent, type Scan, type ScanSource, scanSourceKey, type Section } from '../reports/scan';

/** Points to one list of components. Its source is that of the scans which matching it gives. */
export interface ComponentListRef extends ScanSource {
  /** Null for an empty list. */
  digest: string | null;
  importId: number;
  /** When its SBOM was made, if that says so. */
  builtAt: string | null;
  /** Only for a list that is matched: what each match of it covers. */
  section?: Omit<Section, 'items'>;
}

export interface CurrentList extends ComponentListRef, Pick<Scan, 'mayClose' | 'isConfirmed'> {
  digest: string;
  listedAt: string;
}

export function listOfSource(
  lists: readonly CurrentList[] = [],
  source: ScanSource,
): CurrentList | undefined {
  return lists.find((list) => scanSourceKey(list) === scanSourceKey(source));
}

/** An SBOM that is uploaded late does not replace that of a later build. */
export function isOutdated(
  { builtAt }: Pick<ComponentListRef, 'builtAt'>,
  held: CurrentList | undefined,
): boolean {
  return builtAt !== null && builtAt < (held?.builtAt ?? '');
}

/** Undefined for an asset that never had a list. */
export function listsAfter(lists: CurrentList[] | undefined, event: AssetEvent): CurrentList[] | undefined {
  if (event.type === 'retirement')
    return lists?.filter((list) => event.line !== undefined && lineNameOf(list) !== event.line);
  if (event.type === 'manual' || !event.componentLists) return lists;
  const { at: listedAt, mayClose, isConfirmed } = event;
  const current = new Map(lists?.map((list) => [scanSourceKey(list), list]));
  for (const { digest, ...ref } of event.componentLists) {
    const key = scanSourceKey(ref);
    if (isOutdated(ref, current.get(key))) continue;
    if (digest === null) current.delete(key);
    else current.set(key, { ...ref, digest, listedAt, mayClose, ...(isConfirmed && { isConfirmed }) });
  }
  const kept = [...current.values()].filter((list) => !isPastPullRequest(list.line, list.listedAt, listedAt));
  return lists || kept.length > 0 ? kept : undefined;
}
