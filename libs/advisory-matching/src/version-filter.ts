import { compareVersions, schemeOf } from '@trisage/versions';

const COMPARISON = /\s*(<=|>=|<|>|=)?\s*(v?\d[^\s,<>=]*)[\s,]*/gy;
const HOLDS: Record<string, (order: number) => boolean> = {
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '=': (order) => order === 0,
  '>=': (order) => order >= 0,
  '>': (order) => order > 0,
};

/** Reads `2.14.1` or `>=2.0, <2.17.1`, for versions in their own ecosystem's order. Null for any other text. */
export function versionFilterOf(
  text: string,
): ((version: string | null, ecosystem: string | null) => boolean) | null {
  const comparisons = [...text.matchAll(COMPARISON)];
  if (text === '' || comparisons.map(([whole]) => whole).join('') !== text) return null;
  const bare = (version: string): string => version.replace(/^(?:v|go)(?=\d)/, '');
  return (version, ecosystem) =>
    // A component of unknown version may well be in the range.
    version === null ||
    comparisons.every(([, operator = '=', bound = '']) => {
      // Nobody who asks for openssh below 9.8 thinks of its epoch.
      const own = bound.includes(':') ? version : version.replace(/^\d+:/, '');
      return HOLDS[operator]?.(compareVersions(bare(own), bare(bound), schemeOf(ecosystem)));
    });
}
