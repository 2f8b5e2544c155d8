import { newAsset } from '../../common/assets';
import { latestOf } from '../../common/report-times';
import { label } from '../../common/texts';
import { jointToolName } from '../../common/tool-name';
import type { Coverage, ReportEvent } from '../../types';
import type { FinishedRun } from './run';

const NOTHING_SCANNED: Coverage = {
  asset: newAsset('project', null),
  scannedAt: null,
  reachable: false,
  credentials: null,
};

/** Joins a file's runs. Those of one asset cover it together, and only if all of them worked. */
export function reportEvents(runs: readonly FinishedRun[]): ReportEvent[] {
  if (runs.length === 0)
    return [
      { type: 'asset', key: 'project:', coverage: NOTHING_SCANNED },
      { type: 'warning', message: 'The log has no runs, so it closes nothing' },
    ];

  const tools = new Set(runs.map(({ tool }) => tool));
  const assets = new Map<string, Coverage>();
  const events: ReportEvent[] = [];
  for (const { tool, coverage, findings } of runs) {
    const key = `${coverage.asset.kind}:${coverage.asset.name ?? ''}`;
    const earlier = assets.get(key) ?? coverage;
    const reachable = earlier.reachable && coverage.reachable;
    assets.set(key, { ...coverage, reachable, scannedAt: latestTime([earlier, coverage]) });
    for (const finding of findings) {
      // An advisory's id means the same whichever tool reports it.
      const isShared = finding.package !== null && finding.cveIds.length + finding.aliases.length > 0;
      const prefixed = tools.size > 1 && tool && !isShared ? label(`${tool}/${finding.rule}`) : null;
      events.push({
        type: 'finding',
        finding: { ...finding, assetKey: key, rule: prefixed ?? finding.rule },
      });
    }
  }
  for (const [key, coverage] of assets) events.push({ type: 'asset', key, coverage });
  events.push({
    type: 'report',
    facts: { tool: jointToolName(tools), scannedAt: latestTime([...assets.values()]) },
  });

  const failed = runs.filter(({ coverage }) => !coverage.reachable).length;
  if (failed > 0)
    events.push({
      type: 'warning',
      message: `Runs that failed or have no results section, and close nothing: ${failed}`,
    });
  return events;
}

function latestTime(coverages: readonly Coverage[]): string | null {
  return latestOf(coverages.map(({ scannedAt }) => scannedAt));
}
