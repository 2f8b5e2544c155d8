import { Injectable } from '@nestjs/common';
import { Catalog } from '@trisage/server/catalog';
import { andThen, Leases } from '@trisage/server/platform';
import { toCve } from './cve.dto';

/** How long a sync can take to show in a lookup. */
const LEASE_MS = 100;
const MOST_HELD = 50_000;

/** CVE records as they are sent, kept until the catalog changes. */
@Injectable()
export class RecordCache {
  private readonly revisions = new Leases<null, number>(LEASE_MS);
  private readonly readRevision = (): Promise<number> => this.catalog.revision();
  private held = { revision: -1, records: new Map<string, string>() };

  constructor(private readonly catalog: Catalog) {}

  json(id: string): string | Promise<string> {
    return andThen(this.revisions.get(null, this.readRevision), (revision) => {
      if (revision > this.held.revision) this.held = { revision, records: new Map() };
      return this.held.records.get(id) ?? this.load(id, this.held.records);
    });
  }

  private async load(id: string, records: Map<string, string>): Promise<string> {
    const json = JSON.stringify(toCve(await this.catalog.get(id)));
    const [oldest] = records.keys();
    if (oldest && records.size >= MOST_HELD) records.delete(oldest);
    records.set(id, json);
    return json;
  }
}
