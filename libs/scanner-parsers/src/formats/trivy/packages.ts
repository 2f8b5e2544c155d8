import { at, type JsonObject } from '@trisage/text-streams';
import { packageOfPurl } from '../../common/purl';
import { label } from '../../common/texts';
import { ComponentList, sourcePackageOf } from '../../components/component-list';
import type { ReportEvent } from '../../types';

/** From the entries of `Packages`, which lists the packages without a flaw too. */
export function packagesEvent(assetKey: string, entries: readonly JsonObject[]): ReportEvent {
  const list = new ComponentList();
  for (const entry of entries) {
    const purl = label(at(entry, 'Identifier', 'PURL'));
    const release = label(entry['Release']);
    list.add({
      purl,
      name: entry['Name'],
      version: packageOfPurl(purl)?.version ?? [label(entry['Version']), release].filter(Boolean).join('-'),
      path: entry['FilePath'],
      source: sourcePackageOf((part) => entry[part]),
    });
  }
  return list.toEvent(assetKey, { isWhole: false, isScanned: true });
}
