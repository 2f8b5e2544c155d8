import { Injectable } from '@nestjs/common';
import type { AdvisoryLookup, Intel } from '@trisage/finding-model';
import { OverlaidCatalog } from '@trisage/server/catalog';
import { Clock } from '@trisage/server/platform';

@Injectable()
export class IntelSource {
  constructor(
    private readonly catalog: OverlaidCatalog,
    private readonly clock: Clock,
  ) {}

  readonly advisories: AdvisoryLookup = (names) => this.catalog.cvesOfAdvisories(names);

  /** The intelligence on these CVEs, added to what is known already. */
  async load(cveIds: Iterable<string>, known?: Intel): Promise<Intel> {
    const missing = [...new Set(cveIds)].filter((id) => !known?.signals.has(id));
    if (known && missing.length === 0) return known;
    const loaded = await this.catalog.signalsOf(missing);
    return { asOf: this.clock.today(), signals: known ? new Map([...known.signals, ...loaded]) : loaded };
  }
}
