import { Injectable } from '@nestjs/common';
import { maxBy } from '@trisage/collections';
import { deadlineOfCve, severityOfCve } from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { Clock } from '@trisage/server/platform';
import { type AssetContext, choicesFor, explain, score, TRIS_VERSION } from '@trisage/tris-scoring';
import { CveDetails } from './cve-details';
import type { EnterpriseScore, PostedContext } from './enterprise-score.dto';

@Injectable()
export class EnterpriseScores {
  constructor(
    private readonly details: CveDetails,
    private readonly estate: Estate,
    private readonly clock: Clock,
  ) {}

  /** In the posted context, or else in that of the affected asset where the CVE scores highest. */
  async of(caller: Caller, id: string, body: PostedContext): Promise<EnterpriseScore> {
    const { record, signals } = await this.details.intelOf(id);
    const posted = contextIn(body);
    const estate = this.estate.read(caller.scope);
    const affected = posted ? [] : await estate.cves.affectedBy(record.id);
    const riskiest = maxBy(affected, (asset) => score(signals, asset.context).exact);
    const context = posted ?? riskiest?.context ?? {};
    const result = score(signals, context);
    const tags = riskiest ? (await estate.assets.get(riskiest.id)).tags : [];
    const policies = choicesFor(await estate.rules.slaPolicies(), tags);
    const { slaHours, dueRule } = deadlineOfCve(
      policies,
      {
        id: record.id,
        band: result.band,
        severity: severityOfCve(signals),
        internetFacing: context.internet_facing ?? null,
      },
      await this.estate.intel.load([record.id], undefined, policies),
      this.clock.timestamp(),
    );
    return {
      cveId: record.id,
      score: result.score,
      band: result.band,
      slaHours,
      dueRule,
      layers: result.layers,
      reasoning: explain(signals, context),
      baseline: score(signals).score,
      contextSource: posted ? 'posted' : riskiest ? 'asset' : 'none',
      context,
      asset: riskiest ? { id: riskiest.id, name: riskiest.name } : null,
      trisVersion: TRIS_VERSION,
    };
  }
}

function contextIn({ context, ...beside }: PostedContext): AssetContext | null {
  const sent = Object.entries(beside).filter(([, value]) => value !== undefined);
  return context || sent.length > 0 ? { ...Object.fromEntries(sent), ...context } : null;
}
