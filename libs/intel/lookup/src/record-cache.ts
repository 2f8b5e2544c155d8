import { Injectable } from '@nestjs/common';
import { Catalog, type CveIntel } from '@trisage/server/catalog';
import { andThen, Leases, Mutex, notFound } from '@trisage/server/platform';
import { setImmediate as endOfTurn } from 'node:timers/promises';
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
  private readonly reads = new Mutex();
  private readonly wanted = new Set<string>();
  private nextRead: Promise<Map<string, CveIntel>> | null = null;

  constructor(private readonly catalog: Catalog) {}

  json(id: string): string | Promise<string> {
    return andThen(this.revisions.get(null, this.readRevision), (revision) => {
      if (revision > this.held.revision) this.held = { revision, records: new Map() };
      return this.held.records.get(id) ?? this.load(id, this.held.records);
    });
  }

  private async load(id: string, records: Map<string, string>): Promise<string> {
    const intel = (await this.readWithOthers(id)).get(id);
    if (!intel) throw notFound(`${id} is not in the catalog.`);
    const json = JSON.stringify(toCve(intel));
    const [oldest] = records.keys();
    if (oldest && records.size >= MOST_HELD) records.delete(oldest);
    records.set(id, json);
    return json;
  }

  /** The ids asked for while one read is under way share the next, which costs little more than reading one. */
  private readWithOthers(id: string): Promise<Map<string, CveIntel>> {
    this.wanted.add(id);
    return (this.nextRead ??= this.reads.run(async () => {
      await endOfTurn();
      const ids = [...this.wanted];
      this.wanted.clear();
      this.nextRead = null;
      return this.catalog.findAll(ids);
    }));
  }
}
