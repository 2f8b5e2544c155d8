// Backups and bundles share one container: gzipped lines of JSON, of which the last holds the checksum of the rest.
import { createHash, type KeyObject, sign, verify } from 'node:crypto';
import { pipeline as connect, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf } from './errors';

/** Its message completes "FILE: …". */
export class ArchiveError extends Error {}

export interface ArchiveHead {
  format: string;
  version: number;
}

interface Seal {
  sha256: string;
  signature: string | null;
}

type Open = () => AsyncIterable<Uint8Array>;

const SEAL_START = '{"seal":';
const NEWLINE = 10;

/** Passes the lines on, then adds the last. */
export async function* withSeal(
  lines: AsyncIterable<string>,
  privateKey: KeyObject | null = null,
): AsyncGenerator<string> {
  const digest = createHash('sha256');
  for await (const line of lines) {
    digest.update(line).update('\n');
    yield line;
  }
  const sha256 = digest.digest('hex');
  const seal: Seal = {
    sha256,
    signature: privateKey && sign(null, signedText(sha256), privateKey).toString('base64'),
  };
  yield JSON.stringify({ seal });
}

export function nameOfFormat(format: string): string {
  return format.replace('trisage-', 'Trisage ');
}

export async function isArchive(open: Open, format: string): Promise<boolean> {
  const start = JSON.stringify({ format }).slice(0, -1);
  try {
    for await (const chunk of unzipped(open)) return chunk.toString('utf8', 0, start.length) === start;
  } catch {
    // Whoever reads it as something else will say what is wrong with it.
  }
  return false;
}

/** Reads the whole file and refuses it if anything is amiss, so that nothing of a bad one is ever used. */
export async function checkArchive<Head extends ArchiveHead>(
  open: Open,
  known: ArchiveHead,
  publicKey: KeyObject | null = null,
): Promise<Head> {
  if (!(await isArchive(open, known.format)))
    throw new ArchiveError(`it is not a ${nameOfFormat(known.format)}`);
  const digest = createHash('sha256');
  let first: Buffer | undefined;
  let last: Buffer | undefined;
  for await (const line of linesOf(open)) {
    if (last) digest.update(last).update('\n');
    first ??= line;
    last = line;
  }
  const sha256 = digest.digest('hex');
  const seal = sealIn(last);
  if (!seal) throw new ArchiveError('it is cut off');
  if (seal.sha256 !== sha256) throw new ArchiveError('it is damaged: its checksum does not match');
  if (publicKey && !seal.signature) throw new ArchiveError('it is not signed');
  if (publicKey && !verify(null, signedText(sha256), publicKey, Buffer.from(seal.signature ?? '', 'base64')))
    throw new ArchiveError('it was signed with another key');
  const head = JSON.parse(String(first)) as Head;
  if (head.version > known.version)
    throw new ArchiveError('it was made by a newer release of Trisage. Upgrade this one');
  return head;
}

/** What lies between the head and the seal of a checked file. */
export async function* entriesOf<Entry>(open: Open): AsyncGenerator<Entry> {
  let isHead = true;
  for await (const line of linesOf(open)) {
    if (!isHead && !sealIn(line)) yield JSON.parse(line.toString()) as Entry;
    isHead = false;
  }
}

/** With a prefix, so that a key that also signs licences cannot be made to sign one as the other. */
function signedText(sha256: string): Buffer {
  return Buffer.from(`trisage archive ${sha256}`);
}

function sealIn(line: Buffer | undefined): Seal | null {
  if (line?.toString('utf8', 0, SEAL_START.length) !== SEAL_START) return null;
  try {
    return (JSON.parse(line.toString()) as { seal: Seal }).seal;
  } catch {
    return null;
  }
}

async function* linesOf(open: Open): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  try {
    for await (let chunk of unzipped(open)) {
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
        yield Buffer.concat([...parts, chunk.subarray(0, end)]);
        [parts, chunk] = [[], chunk.subarray(end + 1)];
      }
      parts.push(chunk);
    }
  } catch (error) {
    const isCut = (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';
    throw new ArchiveError(isCut ? 'it is cut off' : `it is damaged: ${messageOf(error)}`);
  }
}

/** Some browsers unzip what they download. */
async function* unzipped(open: Open): AsyncGenerator<Buffer> {
  let isZipped = false;
  for await (const chunk of open()) {
    isZipped = chunk[0] === 0x1f;
    break;
  }
  const stored = Readable.from(open(), { objectMode: false });
  // A failure of either stream surfaces when the last one is read.
  yield* isZipped ? connect(stored, createGunzip({ chunkSize: 256 * 1024 }), () => undefined) : stored;
}
