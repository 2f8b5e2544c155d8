import type { Scope } from '@trisage/local/identity';
import { type Clock, queryOne } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import { EventLog } from '../event-log';
import type { IntelSource } from '../intel-source';
import { teamSource } from '../scope/team-source';
import { AssetReader } from './asset-reader';
import { ChangeReader } from './change-reader';
import { ComponentReader } from './component-reader';
import { CveReader } from './cve-reader';
import { FindingReader } from './finding-reader';
import { FixReader } from './fix-reader';
import { ImportReader } from './import-reader';
import { MetricReader } from './metric-reader';
import { PossiblyAffectedReader } from './possibly-affected';
import { RuleReader } from './rule-reader';
import type { Summaries } from './summaries/summaries';

/** The estate as one scope sees it. */
export interface EstateReader {
  findings: FindingReader;
  fixes: FixReader;
  changes: ChangeReader;
  assets: AssetReader;
  components: ComponentReader;
  possiblyAffected: PossiblyAffectedReader;
  imports: ImportReader;
  cves: CveReader;
  metrics: MetricReader;
  rules: RuleReader;
  /** Equal before and after some reads only if they all saw the same findings. */
  generation(): Promise<number>;
  /** A number to show, which rises when these findings change, and tells nothing of any others. */
  version(): Promise<number>;
}

/** The one place where a scope is applied to reading. */
export function readerOf(
  scope: Scope,
  whole: EstateSource,
  summaries: Summaries,
  intelSource: IntelSource,
  clock: Clock,
): EstateReader {
  const source = scope === 'everything' ? whole : teamSource(whole, scope.teams);
  const metrics = new MetricReader(source, summaries, clock);
  const findings = new FindingReader(source, intelSource, () => metrics.tallies({}, clock.today()));
  const components = new ComponentReader(source, summaries.components, intelSource.packageAdvisories);
  return {
    findings,
    fixes: new FixReader(source, summaries.fixes, findings),
    changes: new ChangeReader(source, summaries.changes, clock),
    assets: new AssetReader(source, summaries.risks),
    components,
    possiblyAffected: new PossiblyAffectedReader(source, components, intelSource),
    imports: new ImportReader(source, findings, intelSource),
    cves: new CveReader(source),
    metrics,
    rules: new RuleReader(source, scope),
    generation: () => new EventLog(source).generation(),
    version: async () =>
      scope === 'everything'
        ? new EventLog(source).generation()
        : (await queryOne<{ born: number }>(source, 'SELECT coalesce(max(born), 1) AS born FROM finding'))
            .born,
  };
}
