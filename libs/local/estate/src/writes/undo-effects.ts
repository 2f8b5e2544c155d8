import { isDeepStrictEqual } from 'node:util';
import {
  type Asset,
  type Finding,
  isClosed,
  isInformational,
  type OwnerRule,
  settingsOf,
  withOwnerRules,
} from '@trisage/finding-model';
import type { RewrittenHistory } from './rewrite-history';

const MOST_NAMED = 20;

/** What undoing an import does, and which of people's own work goes with it. */
export interface UndoEffects {
  /** Neither counts informational findings. */
  findingsRemoved: number;
  findingsReopened: number;
  assetsRemoved: number;
  decisionsLost: number;
  assignmentsLost: number;
  overridesLost: number;
  assetSettingsLost: number;
  /** The first of the assets that lose their settings. */
  assetNames: string[];
}

/** For one step. It keeps only counts and names, so that the findings can be forgotten. */
export function undoEffectsOf(
  { findings, dropped, removedAssets }: RewrittenHistory,
  rules: readonly OwnerRule[],
): UndoEffects {
  const lost = (has: (handling: Finding['handling']) => unknown): number =>
    dropped.filter(({ handling }) => has(handling)).length;
  const edited = removedAssets.filter((asset) => hasOwnSettings(asset, rules));
  return {
    findingsRemoved: dropped.filter(({ details }) => !isInformational(details)).length,
    findingsReopened: findings.filter(
      ({ previous, next }) =>
        previous && isClosed(previous) && !isClosed(next) && !isInformational(next.details),
    ).length,
    assetsRemoved: removedAssets.length,
    decisionsLost: lost(({ decision }) => decision?.source === 'user' || decision?.source === 'vex'),
    assignmentsLost: lost(({ assignedTo, ticket }) => assignedTo ?? ticket),
    overridesLost: lost(({ override }) => override),
    assetSettingsLost: edited.length,
    assetNames: edited.map(({ name }) => name),
  };
}

export function sumOfUndoEffects(steps: readonly UndoEffects[]): UndoEffects {
  const sum = (name: Exclude<keyof UndoEffects, 'assetNames'>): number =>
    steps.reduce((total, step) => total + step[name], 0);
  return {
    findingsRemoved: sum('findingsRemoved'),
    findingsReopened: sum('findingsReopened'),
    assetsRemoved: sum('assetsRemoved'),
    decisionsLost: sum('decisionsLost'),
    assignmentsLost: sum('assignmentsLost'),
    overridesLost: sum('overridesLost'),
    assetSettingsLost: sum('assetSettingsLost'),
    assetNames: steps.flatMap(({ assetNames }) => assetNames).slice(0, MOST_NAMED),
  };
}

/** What the owner rules gave it, they would give it again. */
function hasOwnSettings(asset: Asset, rules: readonly OwnerRule[]): boolean {
  const bare = { ...asset, owner: null, tags: [], context: {} };
  return ![bare, withOwnerRules(bare, rules)].some((one) =>
    isDeepStrictEqual(settingsOf(one), settingsOf(asset)),
  );
}
