import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { PullError } from './connector';

const MOST_GIGABYTES = 4;

/** What a pull has fetched for one import, in a scratch file. */
export class PulledReport {
  private readonly hash = createHash('sha256');
  private bytes = 0;

  constructor(
    readonly file: FileHandle,
    /** For a service that has several reports, which one this is. */
    readonly part?: { id: string; name: string },
  ) {}

  get isEmpty(): boolean {
    return this.bytes === 0;
  }

  async write(content: string | Buffer): Promise<void> {
    if ((this.bytes += Buffer.byteLength(content)) > MOST_GIGABYTES * 2 ** 30)
      throw new PullError(`The service sent more than ${MOST_GIGABYTES} GB for one import.`);
    this.hash.update(content);
    await this.file.appendFile(content);
  }

  digest(): string {
    return this.hash.copy().digest('base64url');
  }
}
