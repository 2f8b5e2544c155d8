import type { Clock } from '@trisage/server/platform';
import { summariseComponents } from './asset-components';
import { summariseRisks } from './asset-risks';
import { AssetTallies } from './asset-tallies';
import { FixPlans } from './fix-plans';
import { RecentChanges } from './recent-changes';
import { summariseRecords } from './scan-records';
import { SummaryCache } from './summary-cache';

/** What one process keeps in memory of each asset, so that a page need not read every finding. */
export class Summaries {
  readonly risks = new SummaryCache(summariseRisks);
  readonly records = new SummaryCache(summariseRecords);
  readonly components = new SummaryCache(summariseComponents);
  readonly tallies = new AssetTallies();
  readonly fixes = new FixPlans();
  readonly changes: RecentChanges;

  constructor(clock: Clock) {
    this.changes = new RecentChanges(clock);
  }
}
