import { Injectable } from '@nestjs/common';
import type { Ioc } from '@trisage/actor-intel';
import { inBatches } from '@trisage/collections';
import { compareCveIds } from '@trisage/cve-model';
import { toCve } from '@trisage/intel/lookup';
import { toActorMatch, toChainFacts } from '@trisage/intel/threats';
import {
  Actors,
  type Bookmark,
  Bundler,
  type CvePage,
  CvePages,
  type CatalogVersion,
  mayBeShared,
} from '@trisage/server/catalog';
import { readPrivateKeyFile, Settings } from '@trisage/server/platform';
import type { KeyObject } from 'node:crypto';

export const DATASETS = ['cves', 'actors', 'cve_actors', 'iocs', 'chain_facts'] as const;
/** The bundle is stored as the others are, but is for other installs, so the manifest does not list it. */
export type Dataset = (typeof DATASETS)[number] | 'bundle';

/** Small enough that requests get a turn between two batches. */
const BATCH_SIZE = 250;

type Batches = AsyncGenerator<[Dataset, (object | string)[]]>;

/** Datasets that are made in one reading of the same data. */
export interface DatasetGroup {
  names: Dataset[];
  versionOf(catalogVersion: CatalogVersion): string;
  batches(): Batches;
}

/** The rows of each dataset. */
@Injectable()
export class Datasets {
  /** The quick ones first. */
  readonly groups: DatasetGroup[] = [
    {
      names: ['actors', 'cve_actors', 'iocs'],
      versionOf: ({ actorsVersion }) => actorsVersion,
      batches: () => this.actorBatches(),
    },
    {
      names: ['cves', 'chain_facts'],
      versionOf: ({ revision }) => String(revision),
      batches: () => this.cveBatches(),
    },
    {
      names: ['bundle'],
      versionOf: ({ revision, actorsVersion }) => `${revision} ${actorsVersion}`,
      batches: () => this.bundleBatches(),
    },
  ];
  private readonly privateKey: KeyObject | null;

  constructor(
    private readonly pages: CvePages,
    private readonly actors: Actors,
    private readonly bundler: Bundler,
    { bundleKeyFile }: Settings,
  ) {
    this.privateKey = bundleKeyFile ? readPrivateKeyFile(bundleKeyFile, 'TRISAGE_BUNDLE_KEY_FILE') : null;
  }

  private async *bundleBatches(): Batches {
    for await (const line of this.bundler.lines({ privateKey: this.privateKey, forOthers: true }))
      yield ['bundle', [line]];
  }

  private async *cveBatches(): Batches {
    let after: Bookmark | null = null;
    do {
      const { cves, next }: CvePage = await this.pages.page({}, BATCH_SIZE, after);
      yield ['cves', cves.map(toCve)];
      yield ['chain_facts', cves.map(toChainFacts)];
      after = next;
    } while (after);
  }

  private async *actorBatches(): Batches {
    const { actors, documented, iocs } = await this.actors.intel();
    for (const batch of inBatches(actors, BATCH_SIZE)) yield ['actors', batch];
    const byCve = [...documented].sort(([a], [b]) => compareCveIds(a, b));
    for (const batch of inBatches(byCve, BATCH_SIZE)) {
      yield [
        'cve_actors',
        batch.flatMap(([id, matches]) => matches.map((match) => ({ cve_id: id, ...toActorMatch(match) }))),
      ];
    }
    for (const batch of inBatches(iocs, BATCH_SIZE)) yield ['iocs', batch.filter(mayBeShared).map(toIocRow)];
  }
}

function toIocRow(ioc: Ioc): object {
  return {
    type: ioc.type,
    value: ioc.value,
    to_ids: ioc.toIds,
    actor_ids: ioc.actorIds,
    source: ioc.source,
    event_id: ioc.eventId,
    event_title: ioc.eventTitle,
    day: ioc.day,
    tlp: ioc.tlp,
  };
}
