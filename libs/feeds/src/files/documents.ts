import type { FeedFile } from '../types';
import { headOf } from './head';
import { isZip, zipMembers } from './zip';

/** The file itself or, if it is a zip, those of its members that their name or content picks out. */
export async function* documentsOf(
  file: FeedFile,
  detect: (head: string) => boolean,
  memberName?: RegExp,
): AsyncIterable<FeedFile, void, void> {
  if (!(await isZip(file))) return yield file;
  for await (const member of zipMembers(file)) {
    if (memberName?.test(member.name) || detect(await headOf(member))) yield member;
  }
}
