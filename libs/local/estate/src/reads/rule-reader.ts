import type { OwnerRule, RuleException } from '@trisage/finding-model';
import type { SlaChoice } from '@trisage/tris-scoring';
import type { EstateSource } from '../estate-source';
import { selectExceptions, selectOwnerRules, selectSlaChoices } from '../tables/rules.table';

const BY_BAND: SlaChoice[] = [{ policy: 'tris', tag: null }];

/** The rules that people have set for the whole estate. */
export class RuleReader {
  constructor(private readonly source: EstateSource) {}

  async slaPolicies(): Promise<SlaChoice[]> {
    const stored = await selectSlaChoices(this.source);
    return stored.length > 0 ? stored.map(({ id, ...choice }) => choice) : BY_BAND;
  }

  async ownerRules(): Promise<OwnerRule[]> {
    return (await selectOwnerRules(this.source)).map(({ id, ...rule }) => rule);
  }

  exceptions(): Promise<RuleException[]> {
    return selectExceptions(this.source);
  }
}
