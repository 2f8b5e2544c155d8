import { distinct, groupBy } from '@trisage/collections';
import type { EstateReader, PossiblyAffected } from '@trisage/local/estate';
import { Field, NullableField } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';

const FINDINGS_READ = 200;

export class AffectedAsset {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @NullableField('text') owner!: string | null;
  @Field('integer', 'Of its worst open finding that names the CVE, as are the fields below.') score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @NullableField('time') dueAt!: string | null;
  @NullableField('text') package!: string | null;
  @NullableField('text') installedVersion!: string | null;
  @NullableField('text', "The fixed version, or the scanner's solution.") fix!: string | null;
  @Field(['text'], 'The ports, packages or paths of all such findings.') locations!: string[];
  @Field(['integer']) findingIds!: number[];
}

export class PossiblyAffectedAsset implements PossiblyAffected {
  @Field('integer') assetId!: number;
  @Field('text') asset!: string;
  @NullableField('text') owner!: string | null;
  @Field('text') product!: string;
  @NullableField('text') version!: string | null;
  @Field({ oneOf: ['NVD', 'issuer', 'entered'] }, 'Who names the product.')
  source!: PossiblyAffected['source'];
}

export interface Exposure {
  possiblyAffectedCount: number;
  possiblyAffected: PossiblyAffectedAsset[];
  affectedAssetCount: number;
  affectedAssets: AffectedAsset[];
}

export async function exposureTo(estate: EstateReader, cve: string): Promise<Exposure> {
  const possibly = await estate.possiblyAffected.by(cve);
  return {
    ...(await affectedBy(estate, cve)),
    possiblyAffectedCount: possibly.length,
    possiblyAffected: possibly.slice(0, FINDINGS_READ),
  };
}

/** The assets that have an open finding which names the CVE, the worst first. */
async function affectedBy(
  estate: EstateReader,
  cve: string,
): Promise<Pick<Exposure, 'affectedAssetCount' | 'affectedAssets'>> {
  const { total, findings } = await estate.findings.page({ cve, limit: FINDINGS_READ });
  const affectedAssets = [...groupBy(findings, ({ assetId }) => assetId)].flatMap(([id, all]) =>
    all.slice(0, 1).map((worst) => ({
      id,
      name: worst.asset,
      owner: worst.owner,
      score: worst.score,
      band: worst.band,
      dueAt: worst.dueAt,
      package: worst.package,
      installedVersion: worst.installedVersion,
      fix: worst.fix,
      locations: distinct(all.flatMap(({ location }) => location || [])),
      findingIds: all.map((finding) => finding.id),
    })),
  );
  if (total === findings.length) return { affectedAssetCount: affectedAssets.length, affectedAssets };
  const contexts = await estate.cves.affectedBy(cve);
  return { affectedAssetCount: contexts.reduce((sum, { assets }) => sum + assets, 0), affectedAssets };
}
