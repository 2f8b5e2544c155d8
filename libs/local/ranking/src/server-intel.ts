import type { Advisory, AdvisorySource, AffectedPackage } from '@trisage/advisory-matching';
import { inBatches } from '@trisage/collections';
import type { Ssvc } from '@trisage/cve-model';
import type { AssetRef, KnownAsset, KnownFinding, RuleException } from '@trisage/finding-model';
import type { ProxySettings } from '@trisage/http-client';
import type { Freshness } from '@trisage/server/catalog';
import type { Signals, SlaChoice } from '@trisage/tris-scoring';
import type { CveNotes } from './listed-finding';
import type { RankIntel } from './rank-intel';
import { postTo, type RemoteServer } from './server-client';

export const MOST_CVES_PER_CALL = 5_000;
export const MOST_ASSETS_PER_CALL = 500;
const PACKAGES_PER_CALL = 200;
const TIMEOUT_MS = 120_000;

export interface CvesAnswer {
  intel: Freshness;
  signals: Signals[];
  notes: (CveNotes & { id: string })[];
  ssvc: (Ssvc & { id: string })[];
}

export interface AdvisoriesAnswer {
  advisories: { name: string; cveIds: string[] }[];
}

export interface PackagesAnswer {
  releases: string[];
  affected: AffectedPackage[];
  advisories: Advisory[];
}

export interface AssetsAnswer {
  /** `index` is the asset's place in the question; unknown ones are left out. */
  assets: (KnownAsset & { index: number })[];
  exceptions: RuleException[];
  /** Absent from an older server's answer. */
  policies?: SlaChoice[];
}

export interface FindingsAnswer {
  /** `index` is the asset's place in the question; unknown ones are left out. */
  assets: { index: number; findings: (KnownFinding & { id: number })[] }[];
}

/** The server's side of `serverIntel`. */
export async function answerAboutCves(
  source: RankIntel,
  ids: readonly string[],
  wanted: 'signals' | 'notes' | 'ssvc',
): Promise<CvesAnswer> {
  return {
    intel: await source.freshness(),
    signals: wanted === 'signals' ? [...(await source.signalsOf(ids)).values()] : [],
    notes: wanted === 'notes' ? withIds(await source.notesOf(ids)) : [],
    ssvc: wanted === 'ssvc' ? withIds(await source.ssvcOf?.(ids)) : [],
  };
}

export async function answerAboutPackages(
  source: AdvisorySource,
  packages: string[],
  ids: string[],
): Promise<PackagesAnswer> {
  return {
    releases: await source.loadedReleases(),
    affected: await source.affectedOf(packages),
    advisories: await source.advisoriesOf(ids),
  };
}

function withIds<Value>(byId: Map<string, Value> = new Map()): (Value & { id: string })[] {
  return [...byId].map(([id, value]) => ({ id, ...value }));
}

/** A local-app's intelligence, assets, decisions and SLA policies. It is sent ids and names, never the reports. */
export function serverIntel(baseUrl: string, token?: string, proxies: ProxySettings = {}): RankIntel {
  const server = { baseUrl, token, proxies };
  const askCves = (
    cveIds: readonly string[],
    instead?: { notes: true } | { ssvc: true },
  ): Promise<CvesAnswer> => ask(server, 'cves', { cveIds, ...instead }, 'signals');
  const askAssets = (assets: readonly AssetRef[]): Promise<AssetsAnswer> =>
    ask(server, 'assets', { assets }, 'exceptions');
  const askPackages = async (field: 'packages' | 'ids', keys: string[]): Promise<PackagesAnswer[]> => {
    const answers: PackagesAnswer[] = [];
    for (const batch of inBatches(keys, PACKAGES_PER_CALL))
      answers.push(await ask(server, 'packages', { [field]: batch }, 'affected'));
    return answers;
  };
  return {
    freshness: async () => (await askCves([])).intel,
    advisories: {
      loadedReleases: async () => (await ask<PackagesAnswer>(server, 'packages', {}, 'releases')).releases,
      affectedOf: async (packages) =>
        (await askPackages('packages', packages)).flatMap(({ affected }) => affected),
      advisoriesOf: async (ids) => (await askPackages('ids', ids)).flatMap(({ advisories }) => advisories),
    },
    signalsOf: (ids) =>
      gather(ids, async (batch) => (await askCves(batch)).signals.map((one) => [one.cveId ?? '', one])),
    notesOf: (ids) =>
      gather(ids, async (batch) =>
        (await askCves(batch, { notes: true })).notes.map(({ id, ...notes }) => [id, notes]),
      ),
    ssvcOf: (ids) =>
      gather(ids, async (batch) =>
        (await askCves(batch, { ssvc: true })).ssvc.map(({ id, ...ssvc }) => [id, ssvc]),
      ),
    slaPolicies: async () => (await askAssets([])).policies ?? [],
    cvesOfAdvisories: (all) =>
      gather(all, async (names) => {
        const { advisories } = await ask<AdvisoriesAnswer>(server, 'advisories', { names }, 'advisories');
        return advisories.map(({ name, cveIds }) => [name, cveIds]);
      }),
    async presentFindingsOf(refs, allNames) {
      const byId = refs.map((): Map<number, KnownFinding> | undefined => undefined);
      for (const [batch, assets] of [...inBatches(refs, MOST_ASSETS_PER_CALL)].entries()) {
        for (const names of inBatches(allNames, MOST_CVES_PER_CALL)) {
          const answer = await ask<FindingsAnswer>(server, 'findings', { assets, names }, 'assets');
          for (const { index, findings } of answer.assets) {
            const known = (byId[batch * MOST_ASSETS_PER_CALL + index] ??= new Map());
            for (const finding of findings) known.set(finding.id, finding);
          }
        }
      }
      return byId.map((known) => known && [...known.values()]);
    },
    async estateOf(refs) {
      const assets: (KnownAsset | undefined)[] = [];
      let exceptions: RuleException[] = [];
      for (const batch of inBatches(refs, MOST_ASSETS_PER_CALL)) {
        const answer = await askAssets(batch);
        assets.push(...batch.map((_, at) => answer.assets.find(({ index }) => index === at)));
        ({ exceptions } = answer);
      }
      return { assets, exceptions };
    },
  };
}

async function gather<Value>(
  ids: readonly string[],
  askBatch: (batch: string[]) => Promise<[string, Value][]>,
): Promise<Map<string, Value>> {
  const found = new Map<string, Value>();
  for (const batch of inBatches(ids, MOST_CVES_PER_CALL))
    for (const [id, value] of await askBatch(batch)) found.set(id, value);
  return found;
}

function ask<Answer>(
  server: RemoteServer,
  route: string,
  question: object,
  expectedList: keyof Answer & string,
): Promise<Answer> {
  const headers = { 'content-type': 'application/json' };
  const request = { headers, body: JSON.stringify(question), signal: AbortSignal.timeout(TIMEOUT_MS) };
  return postTo(server, `api/rank/${route}`, request, expectedList);
}
