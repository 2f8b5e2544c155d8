import { datedEpssUrl, download, fetchVulnCheck } from '@trisage/feeds';
import type { SnapshotFeed } from '../store/catalog-state';
import type { Publishers } from './publishers';
import { loadUnlessKnown, pullDownload } from './pull-download';
import { FEED_NAMES } from './sync-report';
import type { SyncRun } from './sync-run';

export async function pullSnapshot(run: SyncRun, publishers: Publishers, feed: SnapshotFeed): Promise<void> {
  if (feed === 'vulncheck') return pullVulnCheck(run, publishers);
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

async function pullVulnCheck(run: SyncRun, publishers: Publishers): Promise<void> {
  if (!publishers.vulncheck) return;
  const { url, token } = publishers.vulncheck;
  run.progress(`${FEED_NAMES.vulncheck}: downloading`);
  await run.attempt('vulncheck', async () =>
    loadUnlessKnown(
      run,
      'vulncheck',
      await fetchVulnCheck(url, token, publishers.network(run.options.signal)),
    ),
  );
}
