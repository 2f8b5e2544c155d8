import type { SourceRecord } from '@trisage/cve-model';
import { openScratchFile } from '@trisage/server/platform';
import type { FileHandle } from 'node:fs/promises';

const MOST_HELD_IN_MEMORY = 10_000;

/** Holds a file's records until its end has proved it whole, in memory that does not grow with the file. */
export class RecordSpool<Item = SourceRecord> {
  private held: Item[] = [];
  private overflow: FileHandle | null = null;
  private readonly overflowSizes: number[] = [];

  constructor(private readonly mostHeld = MOST_HELD_IN_MEMORY) {}

  async add(records: readonly Item[]): Promise<void> {
    if (this.held.length < this.mostHeld) {
      for (const record of records) this.held.push(record);
      return;
    }
    const bytes = Buffer.from(JSON.stringify(records));
    this.overflow ??= await openScratchFile();
    await this.overflow.appendFile(bytes);
    this.overflowSizes.push(bytes.length);
  }

  async *batches(): AsyncGenerator<Item[]> {
    yield this.held;
    this.held = [];
    let position = 0;
    for (const size of this.overflowSizes) {
      const bytes = Buffer.allocUnsafe(size);
      await this.overflow?.read(bytes, 0, size, position);
      position += size;
      yield JSON.parse(bytes.toString()) as Item[];
    }
  }

  async close(): Promise<void> {
    await this.overflow?.close();
  }
}
