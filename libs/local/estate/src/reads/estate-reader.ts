import type { Scope } from '@trisage/local/identity';
import { type Clock, Refusal } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import { EventLog } from '../event-log';
import type { IntelSource } from '../intel-source';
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
}

interface Readable {
  source: EstateSource;
  summaries: Summaries;
}

export function readerOf(
  scope: Scope,
  whole: EstateSource,
  summariesOfWhole: Summaries,
  intelSource: IntelSource,
  clock: Clock,
): EstateReader {
  const { source, summaries } = within(scope, { source: whole, summaries: summariesOfWhole });
  const findings = new FindingReader(source, intelSource);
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
    metrics: new MetricReader(source, summaries, clock),
    rules: new RuleReader(source),
    generation: () => new EventLog(source).generation(),
  };
}

/** The one place where a scope is applied. A new kind of scope does not compile until it is handled here. */
function within(scope: Scope, whole: Readable): Readable {
  if (scope !== 'everything') throw new Refusal('forbidden', 'The findings cannot be limited to teams.');
  return whole;
}
