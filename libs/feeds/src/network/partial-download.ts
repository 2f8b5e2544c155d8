import { createHash } from 'node:crypto';
import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HttpResponse } from './http';
import { displayUrl } from './urls';

export interface ResumePoint {
  bytes: number;
  /** For `If-Range`. */
  validator: string;
  /** Where the redirects ended: "current" leads to another file each day. */
  servedFrom: string;
}

/** The bytes fetched so far, and beside them a note of the version that they belong to. */
export class PartialDownload {
  readonly path: string;
  private readonly stem: string;
  private readonly notePath: string;

  constructor(directory: string, url: URL) {
    this.stem = join(directory, createHash('sha256').update(url.href).digest('hex').slice(0, 16));
    this.path = `${this.stem}.part`;
    this.notePath = `${this.stem}.resume`;
  }

  async resumePoint(): Promise<ResumePoint | null> {
    const found = await Promise.all([stat(this.path), readFile(this.notePath, 'utf8')]).catch(() => null);
    if (!found) return null;
    const [{ size: bytes }, note] = found;
    const [validator, servedFrom] = note.split('\n');
    return bytes > 0 && validator && servedFrom ? { bytes, validator, servedFrom } : null;
  }

  async startOver(response: HttpResponse): Promise<void> {
    // The old bytes go first, so that a crash cannot leave them under the new version's note.
    await this.discard();
    const validator = validatorOf(response);
    if (validator) await writeFile(this.notePath, `${validator}\n${displayUrl(response.url)}`);
  }

  async discard(): Promise<void> {
    await rm(this.path, { force: true });
    await rm(this.notePath, { force: true });
  }

  /** Returns the path of the finished file. */
  async finish(name: string): Promise<string> {
    const path = `${this.stem}-${name.replace(/[^\w.-]/g, '_').slice(-100)}`;
    await rename(this.path, path);
    await this.discard();
    return path;
  }
}

/** Whether a 206 holds the rest of the same file. Some servers honour `Range` but ignore `If-Range`. */
export function continuesFrom(point: ResumePoint, response: HttpResponse): boolean {
  const [, first, last, size] =
    /^bytes (\d+)-(\d+)\/(\d+)$/.exec(response.headers['content-range'] ?? '') ?? [];
  return (
    Number(first) === point.bytes &&
    Number(last) + 1 === Number(size) &&
    !response.encoded &&
    displayUrl(response.url) === point.servedFrom &&
    (validatorOf(response) ?? point.validator) === point.validator
  );
}

function validatorOf({ headers, encoded }: HttpResponse): string | undefined {
  // Ranges count encoded bytes, while the file holds decoded ones.
  if (encoded) return undefined;
  return headers.etag && !headers.etag.startsWith('W/') ? headers.etag : headers['last-modified'];
}
