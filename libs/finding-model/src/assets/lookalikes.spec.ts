import { scopeOn } from '../reports/scope-spelling';
import { newAsset } from './asset';
import { AssetDirectory } from './asset-directory';

const [PLAIN, PASTED] = ['web shop', 'web\u00a0shop'];

it.each(['host', 'project'] as const)('finds a %s by any spelling, and each of two by its own', (kind) => {
  const ref = (name: string) => ({ kind, name, aliases: [], addresses: [] });
  const directory = new AssetDirectory([newAsset(1, kind, ref(PASTED))]);
  expect(directory.find(ref(PLAIN))?.id).toBe(1);
  directory.put(newAsset(2, kind, ref(PLAIN)));
  expect([PASTED, PLAIN].map((name) => directory.find(ref(name))?.id)).toEqual([1, 2]);
});

it.each([
  [[], PASTED, PLAIN],
  [[`trivy//${PASTED}\nalpine`], PLAIN, PASTED],
  [[`trivy//${PASTED}`, `trivy//${PLAIN}`], PLAIN, PLAIN],
])('after scans of %j, spells the scope %j as %j', (sources, given, scope) => {
  expect(scopeOn({ latestScans: Object.fromEntries(sources.map((key) => [key, ''])) }, given)).toBe(scope);
});
