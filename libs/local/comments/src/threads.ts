import { inBatches } from '@trisage/collections';
import type { Queryable } from '@trisage/server/platform';
import { In } from 'typeorm';
import { CommentEntity } from './entities';

const COMMENTS_PER_INSERT = 1_000;

export type NewComment = Omit<CommentEntity, 'id'>;

export function commentsOn(sql: Queryable, findingIds: readonly number[]): Promise<NewComment[]> {
  return sql.repository(CommentEntity).findBy({ findingId: In(findingIds) });
}

/** For comments that were written elsewhere, and keep their authors and times. */
export async function insertComments(sql: Queryable, comments: readonly NewComment[]): Promise<void> {
  for (const some of inBatches(comments, COMMENTS_PER_INSERT))
    await sql.repository(CommentEntity).insert(some);
}
