import type { CvssVector } from '@trisage/cve-model';
import type { Requirement } from '../types';
import type { Vectors } from './vectors';
import { SAYS } from './wording';

export interface Access {
  requires: Requirement | null;
  /** The vector that it was read from. */
  vector: CvssVector | null;
}

export function accessOf({ modern, v2 }: Vectors, text: string): Access {
  if (modern && v2 && isLoginOutvoted(modern, v2, text)) return { requires: 'none', vector: v2 };
  if (modern) return { requires: fromModern(modern), vector: modern };
  return { requires: v2 ? fromV2(v2, text) : fromText(text), vector: v2 };
}

/** True when the version 2 vector and the description both contradict the newer vector's need for a login. */
function isLoginOutvoted(modern: CvssVector, v2: CvssVector, text: string): boolean {
  return (
    modern.attackVector === 'network' &&
    modern.privilegesRequired === 'low' &&
    modern.userInteraction === 'none' &&
    v2.attackVector === 'network' &&
    v2.privilegesRequired === 'none' &&
    (SAYS.remoteAttacker.test(text) || SAYS.noLogin.test(text)) &&
    !SAYS.login.test(text) &&
    !SAYS.userAction.test(text)
  );
}

function fromModern({ attackVector, privilegesRequired, userInteraction }: CvssVector): Requirement {
  if (attackVector === 'physical') return 'physical';
  if (privilegesRequired !== 'none') return `${privilegesRequired}_priv`;
  if (attackVector === 'adjacent') return 'adjacent';
  if (userInteraction !== 'none') return 'user_action';
  // With no victim to open anything, a local attacker must already be on the host.
  return attackVector === 'local' ? 'low_priv' : 'none';
}

/** Version 2 has no metric for user action or physical access, and its Au:N means only "no further login". */
function fromV2(
  { attackVector, attackComplexity, privilegesRequired }: CvssVector,
  text: string,
): Requirement {
  if (attackVector === 'local' && SAYS.physical.test(text)) return 'physical';
  if (privilegesRequired !== 'none') return `${privilegesRequired}_priv`;
  if (attackVector === 'adjacent') return 'adjacent';
  if (attackVector === 'local') {
    return SAYS.userAction.test(text) && !SAYS.local.test(text) ? 'user_action' : 'low_priv';
  }
  const needsVictim =
    SAYS.userAction.test(text) ||
    SAYS.client.test(text) ||
    // Raters marked a file that someone must open as raised complexity.
    (attackComplexity !== 'low' && /\b(?:via|in) an? [^,]{0,30}\bfile\b/.test(text));
  return needsVictim ? 'user_action' : 'none';
}

function fromText(text: string): Requirement | null {
  if (SAYS.physical.test(text)) return 'physical';
  const noLogin = SAYS.noLogin.test(text);
  if (SAYS.local.test(text) || (!noLogin && SAYS.login.test(text))) return 'low_priv';
  if (SAYS.userAction.test(text)) return 'user_action';
  return noLogin ? 'none' : null;
}
