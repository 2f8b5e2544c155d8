import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Scope, scopeKeyOf } from '@trisage/local/identity';
import { Clock, Database, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, Not, PrimaryColumn, type Repository } from 'typeorm';
import type { CveDetail } from './cve-detail.dto';
import { guideFactsOf } from './guide-facts';

@Entity('remediation_guide')
class GuideEntity {
  @PrimaryColumn('text') cveId!: string;
  /** Whose assets it was written for. */
  @PrimaryColumn('text') scope!: string;
  @PrimaryColumn('text') mode!: string;
  @PrimaryColumn('text') model!: string;
  @Column('text') factsDigest!: string;
  @TimeColumn() generatedAt!: string;
  /** Markdown. */
  @Column('text') body!: string;
}

export type Guide = Omit<GuideEntity, 'cveId' | 'scope' | 'factsDigest'>;

/** Keeps each remediation guide for as long as the facts that it was written from stay the same. */
@Injectable()
export class GuideCache {
  private readonly guides: Repository<GuideEntity>;

  constructor(
    database: Database,
    private readonly clock: Clock,
  ) {
    this.guides = database.repository(GuideEntity);
  }

  /** The newest first. Outdated ones are dropped here, since facts change by too many ways to watch. */
  async of(scope: Scope, cve: CveDetail): Promise<Guide[]> {
    const where = { cveId: cve.id, scope: scopeKeyOf(scope) };
    const held = await this.guides.find({ where, order: { generatedAt: 'DESC' } });
    if (held.length === 0) return [];
    const current = factsDigestOf(cve);
    if (held.some(({ factsDigest }) => factsDigest !== current))
      await this.guides.delete({ ...where, factsDigest: Not(current) });
    return held.filter(({ factsDigest }) => factsDigest === current);
  }

  count(scope: Scope): Promise<number> {
    return this.guides.countBy(scope === 'everything' ? {} : { scope: scopeKeyOf(scope) });
  }

  async save(scope: Scope, cve: CveDetail, { mode, model, body }: Omit<Guide, 'generatedAt'>): Promise<void> {
    const made = { factsDigest: factsDigestOf(cve), generatedAt: this.clock.timestamp() };
    await this.guides.upsert({ cveId: cve.id, scope: scopeKeyOf(scope), mode, model, body, ...made }, [
      'cveId',
      'scope',
      'mode',
      'model',
    ]);
  }
}

export function factsDigestOf(cve: CveDetail): string {
  return hash('sha256', JSON.stringify(guideFactsOf(cve)), 'base64');
}
