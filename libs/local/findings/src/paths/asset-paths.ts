import { Injectable } from '@nestjs/common';
import { type HostPaths, type PathStep, pathsOnHost } from '@trisage/chain-facts';
import { distinct } from '@trisage/collections';
import { type Finding, fixableOf, fixViewOf, planFixes, remedyKeysOf } from '@trisage/finding-model';
import { linkOf, OverlaidCatalog } from '@trisage/server/catalog';
import { Database } from '@trisage/server/platform';
import { Rescorer } from '../editing/rescorer';
import { assetById } from '../store/assets.table';
import { findingsOfAssets } from '../store/findings.table';
import type { AssetPathsView, Step } from './paths.dto';

/** Entry plus escalation among one asset's open findings. */
@Injectable()
export class AssetPaths {
  constructor(
    private readonly database: Database,
    private readonly catalog: OverlaidCatalog,
    private readonly rescorer: Rescorer,
  ) {}

  async of(assetId: number): Promise<AssetPathsView> {
    await this.rescorer.catchUpBriefly();
    const asset = await assetById(this.database, assetId);
    const open = (await findingsOfAssets(this.database, [asset])).filter(({ state }) => state === 'open');
    const cveIds = distinct(open.flatMap(({ details }) => details.cveIds));
    const known = [...(await this.catalog.findAll(cveIds)).values()].filter(
      ({ chain }) => chain.requires !== null,
    );
    const links = new Map(known.map((intel) => [intel.record.id, linkOf(intel)]));

    const remedyKeys = remedyKeysOf(open);
    const { total, paths, bestFix } = pathsOnHost(
      open.map((finding) => ({
        id: finding.id,
        fixKey: remedyKeys.get(finding.id) ?? null,
        links: finding.details.cveIds.flatMap((id) => links.get(id) ?? []),
      })),
    );
    const findings = new Map(open.map((finding) => [finding.id, finding]));
    const stepOf = ({ findingId, cveId, facts }: PathStep): Step => ({
      findingId,
      cveId,
      title: findings.get(findingId)?.details.title ?? cveId,
      location: findings.get(findingId)?.history.location ?? '',
      requires: facts.requires,
      grants: facts.grants,
    });
    return {
      assetId,
      asset: asset.name,
      derived: true,
      total,
      paths: paths.map(({ entry, escalation, reason }) => ({
        derived: true,
        entry: stepOf(entry),
        escalation: stepOf(escalation),
        reason,
      })),
      bestFix: describeFix(bestFix, findings),
      unassessedCves: cveIds.length - links.size,
    };
  }
}

function describeFix(
  best: HostPaths['bestFix'],
  findings: ReadonlyMap<number, Finding>,
): AssetPathsView['bestFix'] {
  const closed = best?.findingIds.flatMap((id) => findings.get(id) ?? []) ?? [];
  const {
    fixes: [fix],
    totalRisk,
  } = planFixes(closed.map(fixableOf));
  const view = fix && fixViewOf(fix, closed, totalRisk, () => null);
  return best && view
    ? { action: view.action, findingIds: view.findingIds, cveIds: view.cveIds, pathsBroken: best.pathsBroken }
    : null;
}
