import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { InputError } from '@trisage/text-streams';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { explain } from '../feed-error';
import type { FeedFile } from '../types';

const ZIP_SIGNATURE = 'PK\x03\x04';
const FOLDER_OR_HIDDEN = /\/$|(^|\/)(\.[^/]|__MACOSX\/)/;

export async function isZip(file: FeedFile): Promise<boolean> {
  let start = '';
  for await (const chunk of file.open()) {
    start += String.fromCharCode(...chunk.subarray(0, ZIP_SIGNATURE.length));
    if (start.length >= ZIP_SIGNATURE.length) break;
  }
  return start.startsWith(ZIP_SIGNATURE);
}

/** The files in a zip. Each can be read until the next one is asked for. */
export async function* zipMembers(zip: FeedFile): AsyncIterable<FeedFile> {
  if (zip.path) return yield* membersAt(zip.path, zip.name);

  // A zip is read from its end, so one that is not on disk, such as a zip in a zip, is put there first.
  const folder = await mkdtemp(join(tmpdir(), 'trisage-zip-'));
  try {
    const path = join(folder, 'archive.zip');
    await pipeline(zip.open(), createWriteStream(path));
    yield* membersAt(path, zip.name);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function* membersAt(path: string, zipName: string): AsyncIterable<FeedFile, void> {
  let zip: ZipFile | undefined;
  try {
    const opened = (zip = await openPromise(path, { autoClose: false }));
    for await (const entry of opened.eachEntry()) {
      if (FOLDER_OR_HIDDEN.test(entry.fileName)) continue;
      yield { name: `${zipName}/${entry.fileName}`, open: () => bytesOf(opened, entry) };
    }
  } catch (error) {
    throw damaged(explain(error));
  } finally {
    zip?.close();
  }
}

async function* bytesOf(zip: ZipFile, entry: Entry): AsyncIterable<Uint8Array> {
  if (entry.isEncrypted()) throw new InputError('the zip is protected by a password');
  // yauzl leaves the checksum to its caller.
  let checksum = 0;
  try {
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (error) {
    throw damaged(explain(error));
  }
  if (checksum !== entry.crc32) throw damaged('the checksum does not match');
}

function damaged(cause: string): InputError {
  return new InputError(`the zip is corrupt or cut off (${cause})`);
}
