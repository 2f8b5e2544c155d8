import { groupBy } from '@trisage/collections';
import { type Asset, hasOldScans } from '../assets/asset';
import { isFullName, namesOf } from '../assets/host-names';
import type { NamedAsset } from '../reports/prepare-report';
import { type Section, weakestCredentials } from '../reports/scan';
import { lineOfBuild, releaseOf, variantsOf } from './lines';

/** Groups a report's results for one asset by line. A scope that the uploader chose replaces the tag or branch. */
export function sectionsOf(
  asset: Asset,
  parts: readonly NamedAsset[],
  { hasScope, lowestRating }: { hasScope: boolean } & Pick<Section, 'lowestRating'>,
): { sections: Section[]; ordered: NamedAsset[] } {
  const lined = parts.map((part) => {
    const build = hasScope ? '' : lineOfBuild(part.coverage.asset);
    const sharedAs = nameOnSharedAsset(asset, part);
    const variants = [...(part.target ? [part.target] : []), ...variantsOf(part.coverage.extent)];
    const line = [build, ...variants, sharedAs === asset.name.toLowerCase() ? '' : sharedAs]
      .filter(Boolean)
      .join(' ');
    const isNarrower = variants.length > 0 || sharedAs !== null;
    return { part, line, formerLine: isNarrower ? build : undefined };
  });
  const sections: Section[] = [];
  const ordered: NamedAsset[] = [];
  for (const [line, ofLine] of groupBy(lined, (one) => one.line)) {
    const coverages = ofLine.map(({ part }) => part.coverage);
    const shared = {
      reachable: coverages.every(({ reachable }) => reachable),
      credentials: weakestCredentials(coverages),
    };
    for (const alike of groupBy(ofLine, ({ part }) => JSON.stringify(part.coverage.extent)).values()) {
      const [first] = alike;
      if (!first) continue;
      const { coverage, isUnidentified } = first.part;
      const { tag = '', imageId } = coverage.asset.attributes;
      for (const { part } of alike) ordered.push(part);
      sections.push({
        ...shared,
        items: alike.reduce((sum, { part }) => sum + part.items, 0),
        line: line || undefined,
        formerLine: first.formerLine,
        release: hasScope ? undefined : releaseOf(coverage.asset),
        build: imageId && `${tag}@${imageId.slice(-12)}`,
        extent: coverage.extent,
        lowestRating,
        isUnidentified,
      });
    }
  }
  return { sections, ordered };
}

/**
 * Release 0.1.0 made one asset of virtual hosts, and of repositories that were checked out at one path.
 * It stays one, so that its findings keep their ids, and each name becomes a line of it.
 */
function nameOnSharedAsset(asset: Asset, { ref }: NamedAsset): string | null {
  if (!hasOldScans(asset) || asset.declared?.aliases.length) return null;
  const name = ref.name.toLowerCase();
  if (asset.kind !== 'host') return ref.formerName?.toLowerCase() === asset.name.toLowerCase() ? name : null;
  const given = namesOf(ref);
  return isFullName(given[0] ?? '') &&
    namesOf(asset).some((other) => isFullName(other) && !given.includes(other))
    ? name
    : null;
}
