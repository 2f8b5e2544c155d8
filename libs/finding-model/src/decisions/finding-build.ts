import type { Asset } from '../assets/asset';
import type { Trail } from '../findings/history';

const ARCHITECTURE = /(?<=^| )(?:arm64|arm|386|ppc64le|s390x|riscv64)(?= |$)/;

export type BuildTrail = Pick<Trail, 'scanner' | 'scope' | 'line' | 'gone' | 'lastSeen'>;

/** Which builds have a finding. The asset's tag and digest describe only its latest scan, which covers one line. */
export interface FindingBuild {
  isOnlyInLatest: boolean;
  architecture?: string;
}

export function buildOf({ lines = [], lastScanAt }: Asset, trails: readonly BuildTrail[] = []): FindingBuild {
  const live = trails.filter(({ gone }) => !gone);
  const places = new Set(
    live.map(({ scanner, scope, line = '' }) => `${scope === scanner ? '' : scope}\n${line}`),
  );
  const isLatest =
    lines.filter((line) => line.lastScanAt === lastScanAt).length === 1 &&
    live.some(({ lastSeen }) => lastSeen === lastScanAt);
  return {
    isOnlyInLatest: lines.length <= 1 || (places.size === 1 && isLatest),
    architecture: places.size === 1 ? ARCHITECTURE.exec(live[0]?.line ?? '')?.[0] : undefined,
  };
}
