import { distinct } from '@trisage/collections';
import type { Intel, KnownFix } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { SlaChoice } from '@trisage/tris-scoring';
import type { IntelSource } from '../intel-source';
import { MIXED, noteScored } from '../tables/scored-cves.table';

/** The intelligence that one change scores from, read once for each revision of the catalog. */
export class EditIntel {
  readonly knownFixes = new Map<string, KnownFix | null>();
  private intel: Intel | undefined;
  private revision: number;
  private readonly digests = new Map<string, string>();
  /** The digest that each CVE's written findings were scored from. */
  private readonly scored = new Map<string, string>();
  private hasScored = false;

  constructor(
    readonly source: IntelSource,
    private readonly firstRevision: number,
  ) {
    this.revision = firstRevision;
  }

  async load(cveIds: readonly string[], policies: readonly SlaChoice[]): Promise<Intel> {
    const missing = distinct(cveIds).filter((id) => !this.digests.has(id));
    this.intel = await this.source.load(cveIds, this.intel, policies);
    if (missing.length > 0)
      for (const [id, digest] of await this.source.digestsOf(missing, this.intel))
        this.digests.set(id, digest);
    return this.intel;
  }

  /** After other changes have had a turn: a long change must not put old scores back over theirs. */
  async forgetIfOld(): Promise<void> {
    const revision = await this.source.revision();
    if (revision === this.revision) return;
    [this.revision, this.intel] = [revision, undefined];
    this.digests.clear();
    this.knownFixes.clear();
  }

  markScored(cveIds: readonly string[]): void {
    this.hasScored = true;
    for (const id of cveIds) {
      const digest = this.digests.get(id) ?? MIXED;
      this.scored.set(id, (this.scored.get(id) ?? digest) === digest ? digest : MIXED);
    }
  }

  /** With the commit, so that re-scoring can tell which findings are behind. */
  async save(sql: Sql): Promise<void> {
    if (this.hasScored) await noteScored(sql, this.scored, this.firstRevision);
  }
}
