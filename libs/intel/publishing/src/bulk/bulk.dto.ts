import { choice, Field, Input } from '@trisage/server/http';
import { type Dataset, DATASETS } from './datasets';
import type { Snapshot } from './snapshot-store';

export class DatasetParams {
  @Input(choice(DATASETS), { required: true }) dataset!: Dataset;
}

class ManifestEntry {
  @Field({ oneOf: DATASETS }) name!: Dataset;
  @Field('time') generated_at!: string;
  @Field('day', "The catalog's day. To bring a copy up to date, send it as since.") as_of!: string;
  @Field('integer') rows!: number;
  @Field('integer', 'Of the gzipped file.') bytes!: number;
  @Field('text', 'Of the gzipped file. In quotes, it is the ETag.') sha256!: string;
  @Field('text') url!: string;
}

export class Manifest {
  @Field([ManifestEntry], 'Empty until the first sync has finished.') datasets!: ManifestEntry[];
}

export function toManifest(snapshots: readonly Snapshot[], baseUrl: string): Manifest {
  return {
    datasets: snapshots.map(({ dataset, generatedAt, asOf, rows, bytes, sha256 }) => ({
      name: dataset,
      generated_at: generatedAt,
      as_of: asOf,
      rows,
      bytes,
      sha256,
      url: `${baseUrl}/v1/bulk/${dataset}`,
    })),
  };
}
