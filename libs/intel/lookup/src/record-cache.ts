import { Injectable } from '@nestjs/common';
import { Briefs, Catalog } from '@trisage/server/catalog';
import { andThen, Batcher, Leases, notFound } from '@trisage/server/platform';
import { briefToCve } from './cve.dto';

/** How long a sync can take to show in a lookup. */
const LEASE_MS = 100;
const MOST_HELD = 50_000;

/** CVE records as they are sent, kept until the catalog changes. */
@Injectable()
export class RecordCache {
  private readonly revisions = new Leases<null, number>(LEASE_MS);
  private readonly readRevision = (): Promise<number> => this.catalog.revision();
  private readonly reads = new Batcher((ids: string[]) => this.briefs.findAll(ids));
  private revision = -1;
  private readonly records = new Map<string, string>();
  /** One live iterator: a new one would first step over every entry that was deleted. */
  private oldest = this.records.keys();

  constructor(
    private readonly catalog: Catalog,
    private readonly briefs: Briefs,
  ) {}

  json(id: string): string | Promise<string> {
    if (!this.records.has(id)) return this.load(id);
    return andThen(this.revisions.get(null, this.readRevision), (revision) => {
      this.advanceTo(revision);
      return this.records.get(id) ?? this.load(id);
    });
  }

  private async load(id: string): Promise<string> {
    const { revision, briefs } = await this.reads.including(id);
    const brief = briefs.get(id);
    if (!brief) throw notFound(`${id} is not in the catalog.`);
    const json = JSON.stringify(briefToCve(brief));
    this.advanceTo(revision);
    if (revision === this.revision) this.records.set(id, json);
    if (this.records.size > MOST_HELD) this.records.delete(this.oldest.next().value as string);
    return json;
  }

  private advanceTo(revision: number): void {
    if (revision <= this.revision) return;
    this.revision = revision;
    this.records.clear();
    // An iterator that is not moved keeps the map's earlier tables alive.
    this.oldest = this.records.keys();
  }
}
