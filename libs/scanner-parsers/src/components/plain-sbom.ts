import type { ReportEvent, ReportFacts, ScannedAsset } from '../types';
import type { ComponentList } from './component-list';

/** The events of a document that only lists components. Nothing has scanned its asset, so that counts as not reached. */
export function plainSbomEvents(
  key: string,
  list: ComponentList,
  {
    asset,
    isIncomplete,
    ...facts
  }: Omit<ReportFacts, 'policy'> & { asset: ScannedAsset; isIncomplete?: true },
): ReportEvent[] {
  const coverage = { asset, scannedAt: facts.scannedAt, reachable: false, credentials: null };
  return [
    { type: 'report', facts },
    { type: 'asset', key, coverage: { ...coverage, ...(isIncomplete && { extent: { isIncomplete } }) } },
    list.toEvent(key, { isWhole: true, isScanned: false }),
  ];
}
