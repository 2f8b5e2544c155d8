import { getOrCreate, groupBy } from '@trisage/collections';
import { cveKey, type Day } from '@trisage/cve-model';
import { readClosedIntelVersion, SectionFile } from '@trisage/server/platform';
import type { Signals } from '@trisage/tris-scoring';
import { type CveBrief, storedBrief } from '../cve-brief';
import { type Freshness, freshnessOf } from '../freshness';
import { cvesByName } from '../store/advisory-table';
import { parseTraits } from '../store/brief-table';
import { blockOf } from '../store/epss-blocks';
import { type FactsByKey, factsFrom, type FeedFacts } from '../store/feed-facts';
import { type RecordTraits, signalsOf } from '../store/signals';
import {
  advisorySectionOf,
  type BlockFacts,
  catalogFilePath,
  type FileHead,
  fileVersionOf,
} from './file-format';

/** A copy of what ranking needs of the embedded catalog, for a command that should not wait for the database to start. */
export class CatalogFile {
  private readonly blocks = new Map<number, { bytes: Buffer; factsOf: FactsByKey }>();

  private constructor(
    private readonly file: SectionFile,
    private readonly head: FileHead,
  ) {}

  /** Null unless the database is closed, and holds just what the file was written from. */
  static async open(dataDir: string): Promise<CatalogFile | null> {
    const intelVersion = await readClosedIntelVersion(dataDir);
    return intelVersion ? CatalogFile.openAt(dataDir, intelVersion) : null;
  }

  static async openAt(dataDir: string, intelVersion: string): Promise<CatalogFile | null> {
    const file = await SectionFile.open(catalogFilePath(dataDir));
    const head = JSON.parse(file?.read('head')?.toString() ?? 'null') as FileHead | null;
    if (file && head?.version === fileVersionOf(intelVersion)) return new CatalogFile(file, head);
    await file?.close();
    return null;
  }

  /** What the writer was given to lay over the catalog. */
  overlay(): unknown {
    return JSON.parse(this.file.read('overlay')?.toString() ?? 'null');
  }

  freshness(today: Day): Freshness {
    return freshnessOf(this.head.state, this.head.kevConfirmedOn, today);
  }

  signalsOf(id: string): Signals {
    const { traits, facts } = this.entryOf(cveKey(id));
    return signalsOf(id, this.head.state.day, traits, facts);
  }

  /** Null for a CVE with no record. It has no coverage. */
  briefOf(id: string): CveBrief | null {
    const key = cveKey(id);
    const { traits, text, facts } = this.entryOf(key);
    return traits && text ? storedBrief(key, this.head.state.day, text, traits, facts) : null;
  }

  /** By upper-case id. */
  cvesOfAdvisories(names: readonly string[]): Map<string, string[]> {
    const wanted = new Set(names.map((name) => name.toUpperCase()));
    const rows = [...groupBy(wanted, advisorySectionOf).keys()].flatMap((section) => {
      const held = JSON.parse(this.file.read(section)?.toString() ?? '[]') as [string, boolean, string[]][];
      return held.flatMap(([name, isOwn, cveIds]) => (wanted.has(name) ? { name, isOwn, cveIds } : []));
    });
    return cvesByName(rows);
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private entryOf(key: number): { traits: RecordTraits | null; text?: string; facts: FeedFacts } {
    const { bytes, factsOf } = getOrCreate(this.blocks, blockOf(key), () => this.readBlock(blockOf(key)));
    const start = bytes.indexOf(`\n${key}\t`) + 1;
    const [, traits, text] =
      start > 0 ? bytes.toString('utf8', start, bytes.indexOf('\n', start)).split('\t') : [];
    return { traits: traits ? parseTraits(traits) : null, text, facts: factsOf(key) };
  }

  private readBlock(block: number): { bytes: Buffer; factsOf: FactsByKey } {
    const bytes = this.file.read(String(block)) ?? Buffer.from('{"listings":[]}\n');
    const { listings, epss, earlierEpss } = JSON.parse(
      bytes.toString('utf8', 0, bytes.indexOf('\n')),
    ) as BlockFacts;
    const unpack = (text = ''): Map<number, Buffer> => new Map([[block, Buffer.from(text, 'base64')]]);
    return {
      bytes,
      factsOf: factsFrom(this.head.state, { listings, epss: unpack(epss), earlierEpss: unpack(earlierEpss) }),
    };
  }
}
