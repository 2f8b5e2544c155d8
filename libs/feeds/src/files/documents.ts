import type { FeedFile } from '../types';
import { headOf } from './feed-text';
import { isZip, zipMembers } from './zip';

export interface DocumentFormat {
  detect: (head: string) => boolean;
  /** Members of a zip with such a name are read without checking their content first. */
  memberName?: RegExp;
}

/** The file itself or, if it is a zip, its members in this format. A zip in the zip is opened too, but none below that. */
export async function* documentsOf(
  file: FeedFile,
  format: DocumentFormat,
  nested = false,
): AsyncIterable<FeedFile, void, void> {
  if (!(await isZip(file))) return yield file;
  for await (const member of zipMembers(file)) {
    if (format.memberName?.test(member.name)) yield member;
    else if (!nested && (await isZip(member))) yield* documentsOf(member, format, true);
    else if (format.detect(await headOf(member))) yield member;
  }
}
