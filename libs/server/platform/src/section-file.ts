import { readSync } from 'node:fs';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import { messageOf } from './errors';

// Gzipped texts, then a gzipped index of them, then the index's length in four bytes.
const LENGTH_BYTES = 4;
const compress = promisify(gzip);

type Place = [offset: number, length: number];
type Section = [name: string, text: string];

/** Writes named texts to a file, whole or not at all. One process at a time may write a path. */
export async function writeSectionFile(path: string, batches: AsyncIterable<Section[]>): Promise<void> {
  const draft = `${path}.new`;
  const file = await open(draft, 'w', 0o600);
  const index: [string, Place][] = [];
  let end = 0;
  const append = async (sections: Section[]): Promise<void> => {
    const packed = await Promise.all(sections.map(([, text]) => compress(text, { level: 1 })));
    packed.forEach(({ length }, at) =>
      index.push([sections[at]?.[0] ?? '', [(end += length) - length, length]]),
    );
    await file.writeFile(Buffer.concat(packed));
  };
  try {
    let appended = Promise.resolve();
    for await (const sections of batches) {
      await appended;
      // One batch is compressed while the next is made. Its failure is thrown by the next `await`.
      (appended = append(sections)).catch(() => undefined);
    }
    await appended;
    const packed = await compress(JSON.stringify(index));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(packed.length);
    await file.writeFile(Buffer.concat([packed, length]));
    await file.sync();
    await file.close();
    await rename(draft, path);
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}

/** Reads single texts of such a file. It stays as it was opened, even if it is replaced meanwhile. */
export class SectionFile {
  private index = new Map<string, Place>();

  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
  ) {}

  /** Null when there is no such file, or its index cannot be read. */
  static async open(path: string): Promise<SectionFile | null> {
    const file = await open(path).catch(() => null);
    if (!file) return null;
    try {
      const sections = new SectionFile(path, file);
      const end = (await file.stat()).size - LENGTH_BYTES;
      const length = sections.bytesAt([end, LENGTH_BYTES]).readUInt32BE();
      if (length > end) throw new RangeError('It is cut off.');
      const index = gunzipSync(sections.bytesAt([end - length, length])).toString();
      sections.index = new Map(JSON.parse(index) as [string, Place][]);
      return sections;
    } catch {
      await file.close();
      return null;
    }
  }

  read(name: string): Buffer | null {
    const place = this.index.get(name);
    try {
      return place ? gunzipSync(this.bytesAt(place)) : null;
    } catch (error) {
      throw new Error(`${this.path} is damaged (${messageOf(error)}). Delete it; it holds only a copy.`, {
        cause: error,
      });
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private bytesAt([offset, length]: Place): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.file.fd, bytes, 0, length, offset);
    return bytes;
  }
}
