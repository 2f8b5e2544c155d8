import type { CatalogServices } from './catalog-services';
import type { FeedStatus } from './sync/sync-status';

interface Gauge {
  name: string;
  help: string;
  label: string;
  read(): Promise<Record<string, number>>;
}

/** What an operator would raise an alarm on. */
export function catalogGauges({ status }: CatalogServices): Gauge[] {
  const seconds = (time: string): number => Date.parse(time) / 1000;
  const byFeed = async (valueOf: (feed: FeedStatus) => number | null): Promise<Record<string, number>> => {
    const values = (await status.feeds()).map((feed) => [feed.feed, valueOf(feed)] as const);
    return Object.fromEntries(
      values.filter((entry): entry is [FeedStatus['feed'], number] => entry[1] !== null),
    );
  };
  return [
    {
      name: 'trisage_feed_data_timestamp_seconds',
      help: 'The date of the data held of each feed.',
      label: 'feed',
      read: () => byFeed(({ dataDate }) => (dataDate ? seconds(dataDate) : null)),
    },
    {
      name: 'trisage_feed_failing',
      help: 'Whether the last attempt at each feed failed.',
      label: 'feed',
      read: () => byFeed(({ attemptedAt, error }) => (attemptedAt ? Number(error !== null) : null)),
    },
    {
      name: 'trisage_sync_failing',
      help: 'Whether the last run of each sync failed. A bundle that cannot be fetched shows only here.',
      label: 'sync',
      read: async () => {
        const begun = Object.entries(await status.jobs()).filter(([, { startedAt }]) => startedAt);
        return Object.fromEntries(begun.map(([job, { error }]) => [job, Number(error !== null)]));
      },
    },
  ];
}
