import { crc32, deflateRawSync } from 'node:zlib';

const DEFLATE = 8;

/** A zip archive of the given files, by their paths inside it. */
export function zipOf(files: Record<string, string | Buffer>): Buffer {
  const members: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const name = Buffer.from(path);
    const packed = deflateRawSync(content);
    // Both headers hold this run: version, flags, method, time, date, checksum, sizes, name and extra lengths.
    const shared = Buffer.concat([
      u16(20, 0, DEFLATE, 0, 0),
      u32(crc32(content), packed.length, Buffer.byteLength(content)),
      u16(name.length, 0),
    ]);
    const member = Buffer.concat([u32(0x04034b50), shared, name, packed]);
    members.push(member);
    directory.push(Buffer.concat([u32(0x02014b50), u16(20), shared, u16(0, 0, 0), u32(0, offset), name]));
    offset += member.length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    u32(0x06054b50),
    u16(0, 0, members.length, members.length),
    u32(listing.length, offset),
    u16(0),
  ];
  return Buffer.concat([...members, listing, ...end]);
}

const u16 = (...values: number[]): Buffer => littleEndian(2, values);
const u32 = (...values: number[]): Buffer => littleEndian(4, values);

function littleEndian(width: number, values: number[]): Buffer {
  const bytes = Buffer.alloc(width * values.length);
  values.forEach((value, index) => bytes.writeUIntLE(value, index * width, width));
  return bytes;
}
