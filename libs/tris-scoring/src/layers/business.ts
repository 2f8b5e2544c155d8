import type { AssetContext, DataClassification, Level } from '../types';

const CRITICALITY: Record<Level, number> = { low: 0.88, medium: 1, high: 1.2, critical: 1.4 };
const IMPACT: Record<Level, number> = { low: 0.92, medium: 1, high: 1.15, critical: 1.3 };
const DATA: Record<DataClassification, number> = {
  public: 0.95,
  internal: 1,
  confidential: 1.1,
  restricted: 1.2,
};

/** How much the asset matters. Above 1 raises the score; what is not given changes nothing. */
export function businessFactor(context: AssetContext): number {
  return (
    CRITICALITY[context.asset_criticality ?? 'medium'] *
    IMPACT[context.business_impact ?? 'medium'] *
    DATA[context.data_classification ?? 'internal']
  );
}
