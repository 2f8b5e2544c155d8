import { Injectable } from '@nestjs/common';
import type { Asset } from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { type Page, rangeOf } from '@trisage/server/http';
import { Clock, Database, notFound } from '@trisage/server/platform';
import { CommentEntity } from './entities';

/** Each finding's thread. Whoever can see the finding can read it. */
@Injectable()
export class Comments {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly estate: Estate,
    private readonly audit: AuditLog,
  ) {}

  async page(
    caller: Caller,
    findingId: number,
    page: Page,
  ): Promise<{ total: number; comments: CommentEntity[] }> {
    await this.assetOf(caller, findingId);
    const [comments, total] = await this.database
      .repository(CommentEntity)
      .findAndCount({ where: { findingId }, order: { id: 'ASC' }, ...rangeOf(page) });
    return { total, comments };
  }

  async add(caller: Caller, findingId: number, text: string): Promise<CommentEntity> {
    const subject = `finding ${findingId} on ${(await this.assetOf(caller, findingId)).name}`;
    return this.database.transaction(async (sql) => {
      const comments = sql.repository(CommentEntity);
      const comment = comments.create({
        findingId,
        author: caller.name,
        text,
        createdAt: this.clock.timestamp(),
      });
      await comments.insert(comment);
      await this.audit.record(caller, { action: 'finding.comment', subject, after: { text } }, sql);
      return comment;
    });
  }

  private async assetOf({ scope }: Caller, findingId: number): Promise<Asset> {
    const { findings } = this.estate.readEdited(scope);
    const [found] = await findings.withAssets(await findings.byIds([findingId]));
    if (!found) throw notFound(`There is no finding ${findingId}.`);
    return found.asset;
  }
}
