import type { OwnerRule, RuleException } from '@trisage/finding-model';
import { isInScope, type Scope } from '@trisage/local/identity';
import type { SlaChoice } from '@trisage/tris-scoring';
import type { EstateSource } from '../estate-source';
import { selectExceptions, selectOwnerRules, selectSlaChoices } from '../tables/rules.table';

const BY_BAND: SlaChoice[] = [{ policy: 'tris', tag: null }];

/** The rules that people have set for the whole estate. A team sees those that bear on its assets. */
export class RuleReader {
  constructor(
    private readonly source: EstateSource,
    private readonly scope: Scope,
  ) {}

  async slaPolicies(): Promise<SlaChoice[]> {
    const stored = await this.ofOwnTags(await selectSlaChoices(this.source));
    return stored.length > 0 ? stored.map(({ id, ...choice }) => choice) : BY_BAND;
  }

  async ownerRules(): Promise<OwnerRule[]> {
    const stored = await selectOwnerRules(this.source);
    return stored.filter(({ owner }) => isInScope(this.scope, owner ?? null)).map(({ id, ...rule }) => rule);
  }

  async exceptions(): Promise<RuleException[]> {
    return this.ofOwnTags(await selectExceptions(this.source));
  }

  private async ofOwnTags<Rule extends { tag: string | null }>(rules: Rule[]): Promise<Rule[]> {
    if (this.scope === 'everything' || rules.length === 0) return rules;
    const rows = await this.source.query<{ tag: string }>('SELECT DISTINCT unnest(tags) AS tag FROM asset');
    const own = new Set(rows.map(({ tag }) => tag));
    return rules.filter(({ tag }) => tag === null || own.has(tag));
  }
}
