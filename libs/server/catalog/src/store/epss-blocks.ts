import type { EpssScore } from '@trisage/cve-model';
import type { EpssSnapshot } from '@trisage/feeds';

// A block holds the scores of up to 128 neighbouring CVEs. Each entry is the CVE's place in the block
// (one byte), then its score and percentile in billionths (four bytes each, little-endian).
export const BLOCK_SIZE = 128;
const ENTRY_BYTES = 9;
const SCALE = 1e9;
const UNKNOWN = 0xffff_ffff;

export interface EpssBlock {
  block: number;
  packed: Buffer;
}

export function blockOf(key: number): number {
  return Math.floor(key / BLOCK_SIZE);
}

export function packEpss({ keys, scores, percentiles }: EpssSnapshot): EpssBlock[] {
  const all = Buffer.alloc(keys.length * ENTRY_BYTES);
  const blocks: EpssBlock[] = [];
  let start = 0;
  keys.forEach((key, index) => {
    const offset = index * ENTRY_BYTES;
    all.writeUInt8(key % BLOCK_SIZE, offset);
    all.writeUInt32LE(toBillionths(scores[index]), offset + 1);
    all.writeUInt32LE(toBillionths(percentiles[index]), offset + 5);
    if (blockOf(keys[index + 1] ?? -1) !== blockOf(key)) {
      blocks.push({ block: blockOf(key), packed: all.subarray(start, offset + ENTRY_BYTES) });
      start = offset + ENTRY_BYTES;
    }
  });
  return blocks;
}

export function unpackEpss(packed: Buffer, key: number): EpssScore | null {
  const place = key % BLOCK_SIZE;
  for (let offset = 0; offset < packed.length; offset += ENTRY_BYTES) {
    if (packed[offset] !== place) continue;
    const percentile = packed.readUInt32LE(offset + 5);
    return {
      score: packed.readUInt32LE(offset + 1) / SCALE,
      percentile: percentile === UNKNOWN ? null : percentile / SCALE,
    };
  }
  return null;
}

function toBillionths(fraction = NaN): number {
  return Number.isNaN(fraction) ? UNKNOWN : Math.round(fraction * SCALE);
}
