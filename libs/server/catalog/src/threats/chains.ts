import {
  type Chain,
  type ChainLink,
  derivedChains,
  type FollowOn,
  followOns,
  passagesOfKev,
  reportedChains,
  requirementsMetBy,
} from '@trisage/chain-facts';
import { cveIdOfKey } from '@trisage/cve-model';
import { Cached, type Database, insertRows } from '@trisage/server/platform';
import { score } from '@trisage/tris-scoring';
import type { Catalog } from '../catalog';
import type { CveIntel } from '../cve-intel';
import { readChainCandidates } from '../store/chain-table';
import type { Actors } from './actors';

const MOST_FOLLOW_ONS = 50;
const CANDIDATES_READ = 200;

export function linkOf({ record, chain, kev, signals }: CveIntel): ChainLink {
  return {
    cveId: record.id,
    facts: chain,
    products: record.products,
    isKev: kev !== null,
    score: score(signals).exact,
  };
}

/** Chains of CVEs, kept apart by how well they are known. */
export class Chains {
  private readonly fromKev = new Cached<{ reported: Chain[]; derived: Chain[] }>();

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly actors: Actors,
  ) {}

  /** What could come next, by the facts alone. */
  async followOns(from: CveIntel, kevOnly = false): Promise<FollowOn[]> {
    const requires = requirementsMetBy(from.chain);
    if (requires.length === 0 || from.record.status === 'rejected') return [];
    const wanted = { products: from.record.products, requires, kevOnly, limit: CANDIDATES_READ };
    const candidates = await this.catalog.findAll(await readChainCandidates(this.database, wanted));
    return followOns(linkOf(from), [...candidates.values()].map(linkOf)).slice(0, MOST_FOLLOW_ONS);
  }

  async list(kind: Chain['kind'], platform?: string): Promise<Chain[]> {
    const all = kind === 'validated' ? await this.validated() : (await this.workedOut())[kind];
    return platform
      ? all.filter((chain) => chain.platform?.toLowerCase().includes(platform.toLowerCase()))
      : all;
  }

  /** All or none. A chain replaces the one with its id. */
  saveValidated(chains: readonly Chain[]): Promise<void> {
    return insertRows(
      this.database,
      'validated_chain',
      { id: ['text', ({ id }) => id], body: ['json', (chain) => chain] },
      chains,
      'id',
    );
  }

  /** Says whether there was one. */
  async removeValidated(id: string): Promise<boolean> {
    return (
      (await this.database.query('DELETE FROM validated_chain WHERE id = $1 RETURNING 1', [id])).length > 0
    );
  }

  /** Only an operator's import puts one here. */
  private async validated(): Promise<Chain[]> {
    const rows = await this.database.query<{ body: string }>('SELECT body FROM validated_chain ORDER BY id');
    return rows.map(({ body }) => JSON.parse(body) as Chain);
  }

  private async workedOut(): Promise<{ reported: Chain[]; derived: Chain[] }> {
    return this.fromKev.get(await this.catalog.revision(), async () => {
      const keys = await this.database.query<{ key: number }>(
        'SELECT cve_key AS key FROM cve_score WHERE is_kev ORDER BY 1',
      );
      const listed = [...(await this.catalog.findAll(keys.map(({ key }) => cveIdOfKey(key)))).values()];
      const { passages } = await this.actors.intel();
      const links = listed.map(linkOf);
      return {
        reported: reportedChains(
          [
            ...listed.flatMap(({ kev }) => (kev ? passagesOfKev(kev) : [])),
            ...passages.map(({ source, text, url }) => ({ source, text, url, about: null })),
          ],
          links,
        ),
        derived: derivedChains(links),
      };
    });
  }
}
