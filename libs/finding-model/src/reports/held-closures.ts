import type { AssetScan } from './match-assets';

const MIN_SUSPICIOUS = 20;

/** So many closures at once more often mean a broken scan than a busy week. */
export function isMassClosure(closed: number, openBefore: number): boolean {
  return closed >= MIN_SUSPICIOUS && closed * 2 > openBefore;
}

/** Rebuilding an image on a new base rightly closes most of its findings, and so does patching a host that the scanner signs in to. */
export function isExemptFromHold({ asset, scan }: Pick<AssetScan, 'asset' | 'scan'>): boolean {
  return asset.kind === 'image' || (asset.kind === 'host' && scan.credentials === 'used');
}
