import { Injectable } from '@nestjs/common';
import type { Ioc } from '@trisage/actor-intel';
import { inBatches } from '@trisage/collections';
import { compareCveIds } from '@trisage/cve-model';
import { toCve } from '@trisage/intel/lookup';
import { toActorMatch, toChainFacts } from '@trisage/intel/threats';
import { Actors, type Bookmark, type CvePage, CvePages, type Edition } from '@trisage/server/catalog';

export const DATASETS = ['cves', 'actors', 'cve_actors', 'iocs', 'chain_facts'] as const;
export type Dataset = (typeof DATASETS)[number];

/** Small enough that requests get a turn between two batches. */
const BATCH_SIZE = 250;

type Batches = AsyncGenerator<[Dataset, object[]]>;

/** Datasets that are made in one reading of the same data. */
export interface DatasetGroup {
  names: Dataset[];
  versionOf(edition: Edition): string;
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
  ];

  constructor(
    private readonly pages: CvePages,
    private readonly actors: Actors,
  ) {}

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

function mayBeShared({ tlp }: Ioc): boolean {
  return !/^(amber|red)/.test(tlp ?? '');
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
