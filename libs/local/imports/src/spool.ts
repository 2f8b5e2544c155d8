import { readSync, writeFileSync } from 'node:fs';
import { getOrCreate } from '@trisage/collections';
import type { Sighting } from '@trisage/finding-model';
import type { ListedComponents } from '@trisage/scanner-parsers';

const BUFFERED_CHARS = 512 * 1024;

/** Where some sightings are in the spool: each part's offset and length in turn, and the number of sightings. */
export interface Spooled {
  parts: number[];
  items: number;
}

/** Writes a report's sightings and components to a scratch file by key, so that only a few of them are ever in memory. */
export class SpoolWriter {
  readonly written = new Map<string, Spooled>();
  private readonly buffered = new Map<string, string[]>();
  private chars = 0;
  private offset = 0;

  constructor(private readonly fd: number) {}

  add(key: string, item: Sighting | ListedComponents): void {
    const json = JSON.stringify(item);
    getOrCreate(this.buffered, key, () => []).push(json);
    if ((this.chars += json.length) > BUFFERED_CHARS) this.flush();
  }

  flush(): void {
    const parts = [...this.buffered].map(([key, sightings]) => {
      const bytes = Buffer.from(`[${sightings.join()}]`);
      const spooled = getOrCreate(this.written, key, () => ({ parts: [], items: 0 }));
      spooled.parts.push(this.offset, bytes.length);
      spooled.items += sightings.length;
      this.offset += bytes.length;
      return bytes;
    });
    writeFileSync(this.fd, Buffer.concat(parts));
    this.buffered.clear();
    this.chars = 0;
  }
}

/** It blocks only briefly, since the parts are small and were just written. */
export function readSpooled<Item extends Sighting | ListedComponents>(
  fd: number,
  { parts }: Spooled,
): Item[] {
  const items: Item[][] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const bytes = Buffer.allocUnsafe(parts[at + 1] ?? 0);
    readSync(fd, bytes, 0, bytes.length, parts[at] ?? 0);
    items.push(JSON.parse(bytes.toString()) as Item[]);
  }
  return items.flat();
}
