import { Injectable } from '@nestjs/common';
import { type HostPaths, pathsOnHost, type PathStep } from '@trisage/chain-facts';
import { distinct } from '@trisage/collections';
import { type Finding, fixableOf, fixViewOf, planFixes, remedyKeysOf } from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { linkOf } from '@trisage/server/catalog';
import type { AssetPathsView, Step } from './paths.dto';

/** Entry plus escalation among one asset's open findings. */
@Injectable()
export class AssetPaths {
  constructor(
    private readonly estate: Estate,
    private readonly catalog: OverlaidCatalog,
  ) {}

  async of(caller: Caller, assetId: number): Promise<AssetPathsView> {
    const estate = this.estate.read(caller.scope);
    const asset = await estate.assets.get(assetId);
    const open = await estate.findings.all({ assetIds: [assetId], informational: true });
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
