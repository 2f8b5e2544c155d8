import { readVex, type VexStatement } from '@trisage/finding-model';
import { createReadStream } from 'node:fs';
import { describeFileError } from './file-errors';

/** Statements are numbered on through the files, so that of two made at one time the later file's wins. */
export async function readVexFiles(
  paths: readonly string[],
): Promise<{ statements: VexStatement[]; places: string[] }> {
  const statements: VexStatement[] = [];
  const places: string[] = [];
  for (const path of paths) {
    const read = await readVex(createReadStream(path)).catch((error: unknown) => {
      throw new Error(`${path}: ${describeFileError(error)}`);
    });
    for (const statement of read) {
      statements.push({ ...statement, number: statements.length + 1 });
      places.push(`${path}: VEX statement ${statement.number}`);
    }
  }
  return { statements, places };
}
