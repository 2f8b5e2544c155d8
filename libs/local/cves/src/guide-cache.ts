import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock, Database, queryOne } from '@trisage/server/platform';
import type { CveDetail } from './cve-detail.dto';
import { guideFactsOf } from './guide-facts';

export interface Guide {
  mode: string;
  model: string;
  generatedAt: string;
  /** Markdown. */
  body: string;
}

/** Keeps each remediation guide for as long as the facts that it was written from stay the same. */
@Injectable()
export class GuideCache {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** The newest first. Outdated ones are dropped here, since facts change by too many ways to watch. */
  async of(cve: CveDetail): Promise<Guide[]> {
    const held = await this.database.query<Guide & { digest: string }>(
      `SELECT mode, model, generated_at AS "generatedAt", body, facts_digest AS digest
       FROM remediation_guide WHERE cve_id = $1 ORDER BY generated_at DESC`,
      [cve.id],
    );
    if (held.length === 0) return [];
    const current = factsDigestOf(cve);
    const outdated = held.map(({ digest }) => digest).filter((digest) => digest !== current);
    if (outdated.length > 0) {
      const drop = 'DELETE FROM remediation_guide WHERE cve_id = $1 AND facts_digest = ANY($2)';
      await this.database.query(drop, [cve.id, outdated]);
    }
    return held.filter(({ digest }) => digest === current);
  }

  async count(): Promise<number> {
    return (await queryOne<{ count: number }>(this.database, 'SELECT count(*) FROM remediation_guide')).count;
  }

  async save(cve: CveDetail, { mode, model, body }: Omit<Guide, 'generatedAt'>): Promise<void> {
    await this.database.query(
      `INSERT INTO remediation_guide (cve_id, mode, model, facts_digest, generated_at, body)
       VALUES ($1, $2, $3, $4, $5, $6)
       ON CONFLICT (cve_id, mode, model) DO UPDATE SET facts_digest = $4, generated_at = $5, body = $6`,
      [cve.id, mode, model, factsDigestOf(cve), this.clock.now(), body],
    );
  }
}

export function factsDigestOf(cve: CveDetail): string {
  return hash('sha256', JSON.stringify(guideFactsOf(cve)), 'base64');
}
