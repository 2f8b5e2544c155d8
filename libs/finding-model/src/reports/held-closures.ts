import type { PlacedScan } from './place-report';

const FEWEST_SUSPICIOUS = 20;

/** So many closures at once more often mean a broken scan than a busy week. */
export function isMassClosure(closed: number, openBefore: number): boolean {
  return closed >= FEWEST_SUSPICIOUS && closed * 2 > openBefore;
}

/** Rebuilding an image on a new base rightly closes most of its findings, and so does patching a host that the scanner signs in to. */
export function isAlwaysBelieved({ asset, scan }: PlacedScan): boolean {
  return asset.kind === 'image' || (asset.kind === 'host' && scan.credentials === 'used');
}
