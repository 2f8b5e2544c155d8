import { groupBy } from '@trisage/collections';
import { type Fixable, parseRequirement } from './fix-requirement';
import { type ChainedUpdate, newestOf, WINDOWS } from './microsoft-updates';
import { chainKey } from './remedy';

const ANY_CHAIN = chainKey('');
const WINDOWS_CHAIN = chainKey(WINDOWS);

type Link = ChainedUpdate & { finding: Fixable };

/** Moves findings into and out of each host's chain of Windows updates, by what its other findings show. */
export function joinChains(findings: readonly Fixable[]): readonly Fixable[] {
  const moved = new Map<Fixable, Fixable>();
  const chained = findings.filter(({ fixKey }) => fixKey?.startsWith(ANY_CHAIN));
  for (const ofHost of groupBy(chained, ({ assetId }) => assetId).values()) {
    const chains = groupBy(ofHost.flatMap(linkOf), ({ finding }) => finding.fixKey);
    const windows = chains.get(WINDOWS_CHAIN) ?? [];
    // Where the other checks name a file that is too old, one that names none failed for another reason.
    const hasProof = windows.some(({ isProven }) => isProven);
    for (const { finding, isProven } of windows) {
      if (hasProof && !isProven)
        moved.set(finding, { ...finding, fixKey: `${WINDOWS_CHAIN} ${finding.fixVersion}` });
    }

    const kbs = new Set(windows.flatMap((link) => (moved.has(link.finding) ? [] : link.kbs)));
    const isInWindows = (link: ChainedUpdate | undefined): boolean =>
      link?.kbs.some((kb) => kbs.has(kb)) ?? false;
    for (const [key, links] of chains) {
      if (key === WINDOWS_CHAIN) continue;
      const joining = isInWindows(newestOf(links)) ? links : links.filter(isInWindows);
      for (const { finding } of joining)
        moved.set(finding, { ...finding, fixKey: WINDOWS_CHAIN, fixVersion: null });
    }
  }
  return moved.size === 0 ? findings : findings.map((finding) => moved.get(finding) ?? finding);
}

function linkOf(finding: Fixable): Link[] {
  const need = parseRequirement(finding.fixVersion ?? '');
  return need.type === 'update' ? [{ ...need, finding }] : [];
}
