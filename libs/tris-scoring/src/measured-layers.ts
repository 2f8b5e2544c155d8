import type { AssetContext, LayerName } from './types';

const BASELINE_LAYERS: readonly LayerName[] = [
  'intrinsic',
  'threat',
  'temporal',
  'validation',
  'intelligence',
];

/** What a score took into account: the baseline's layers, then each field of the context. */
export function measuredLayers(context: AssetContext = {}): string[] {
  return [...BASELINE_LAYERS, ...Object.keys(context)];
}
