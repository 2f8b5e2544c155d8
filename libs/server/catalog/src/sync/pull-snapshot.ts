import { datedEpssUrl, download } from '@trisage/feeds';
import type { SnapshotFeed } from '../store/catalog-state';
import type { Publishers } from './publishers';
import { pullDownload } from './pull-download';
import { FEED_NAMES } from './sync-report';
import type { SyncRun } from './sync-run';

export async function pullSnapshot(run: SyncRun, publishers: Publishers, feed: SnapshotFeed): Promise<void> {
  const latestUrl = publishers.urls[feed];
  if (!latestUrl) return;
  const { asOf } = run.options;
  const isReplay = asOf !== undefined && asOf < publishers.clock.today();
  const url = (feed === 'epss' && isReplay && datedEpssUrl(latestUrl, asOf)) || latestUrl;
  await run.attempt(feed, () =>
    pullDownload(run, publishers, feed, FEED_NAMES[feed], (directory, options) =>
      download(url, directory, options),
    ),
  );
}
