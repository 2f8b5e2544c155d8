import { latestOf } from '@trisage/collections';
import { newAsset } from '../../common/assets';
import { statedExtent } from '../../common/extent';
import { jointToolName, label } from '../../common/texts';
import type { AssetCoverage, Extent, ReportEvent, ScannerFinding } from '../../types';
import { joinExtents } from './extent';
import { type FinishedRun, pathOfFinding } from './run';

const NOTHING_SCANNED: AssetCoverage = {
  asset: newAsset('project', null),
  scannedAt: null,
  reachable: false,
  credentials: null,
};

/** Joins a file's runs. Those of one analysis of an asset cover it together, and only if all of them worked. */
export function reportEvents(runs: readonly FinishedRun[]): ReportEvent[] {
  if (runs.length === 0)
    return [
      { type: 'asset', key: 'project:', coverage: NOTHING_SCANNED },
      { type: 'warning', message: 'The log has no runs, so it closes nothing' },
    ];

  const tools = new Set(runs.map(({ tool }) => tool));
  const ruleOf = (finding: ScannerFinding, tool: string | null): string => {
    // An advisory's id means the same whichever tool reports it.
    const isShared = finding.package !== null && finding.cveIds.length + finding.aliases.length > 0;
    return (tools.size > 1 && tool && !isShared ? label(`${tool}/${finding.rule}`) : null) ?? finding.rule;
  };
  const analyses = new Map<string, { coverage: AssetCoverage; extents: Extent[] }>();
  const events: ReportEvent[] = [];
  for (const run of runs) {
    const { tool, coverage, findings, gone } = run;
    const key = keyOf(run);
    const { coverage: earlier, extents } = analyses.get(key) ?? { coverage, extents: [] as Extent[] };
    const reachable = earlier.reachable && coverage.reachable;
    analyses.set(key, {
      coverage: { ...coverage, reachable, scannedAt: latestTime([earlier, coverage]) },
      extents,
    });
    const limits: Extent = gone?.length
      ? { locations: gone.map(pathOfFinding), rules: gone.map((finding) => ruleOf(finding, tool)) }
      : { ...(gone && { isIncomplete: true }) };
    extents.push({ ...run.extent, ...limits });
    for (const finding of findings)
      events.push({ type: 'finding', finding: { ...finding, assetKey: key, rule: ruleOf(finding, tool) } });
  }
  for (const [key, { coverage, extents }] of analyses)
    events.push({ type: 'asset', key, coverage: { ...coverage, ...statedExtent(joinExtents(extents)) } });
  events.push({
    type: 'report',
    facts: { tool: jointToolName(tools), scannedAt: latestTime(runs.map(({ coverage }) => coverage)) },
  });

  const failed = runs.filter(({ coverage }) => !coverage.reachable).length;
  if (failed > 0)
    events.push({
      type: 'warning',
      message: `Runs that failed or have no results section, and close nothing: ${failed}`,
    });
  return events;
}

function keyOf({ coverage: { asset }, extent }: FinishedRun): string {
  const line = [asset.attributes['tag'], asset.attributes['branch'], extent.architecture, extent.category];
  return [`${asset.kind}:${asset.name ?? ''}`, ...line.filter(Boolean)].join('\n');
}

function latestTime(coverages: readonly AssetCoverage[]): string | null {
  return latestOf(coverages.map(({ scannedAt }) => scannedAt));
}
