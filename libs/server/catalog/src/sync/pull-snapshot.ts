import { datedEpssUrl, FeedError, fetchVulnCheck } from '@trisage/feeds';
import type { SnapshotFeed } from '../store/catalog-state';
import { fingerprinted } from './known-files';
import type { Publishers } from './publishers';
import { loadUnlessKnown, pullUrl } from './pull-download';
import { FEED_NAMES } from './sync-report';
import type { SyncRun } from './sync-run';

export async function pullSnapshot(run: SyncRun, publishers: Publishers, feed: SnapshotFeed): Promise<void> {
  if (feed === 'vulncheck') return pullVulnCheck(run, publishers);
  if (feed === 'kev') return pullKev(run, publishers);
  const latestUrl = publishers.urls[feed];
  if (!latestUrl) return;
  const { asOf } = run.options;
  const isReplay = asOf !== undefined && asOf < publishers.clock.today();
  const url = (feed === 'epss' && isReplay && datedEpssUrl(latestUrl, asOf)) || latestUrl;
  await run.attempt(feed, () => pullUrl(run, publishers, feed, url));
}

/** cisa.gov refuses many cloud addresses, so its mirror is asked when a download from it fails. */
async function pullKev(run: SyncRun, publishers: Publishers): Promise<void> {
  const { kev, kevMirror } = publishers.urls;
  const [url, fallback] = [kev, kevMirror].filter((given) => given !== undefined);
  if (!url) return;
  await run.attempt('kev', () =>
    pullUrl(run, publishers, 'kev', url).catch((first: unknown) => {
      if (!fallback || !(first instanceof FeedError)) throw first;
      return pullUrl(run, publishers, 'kev', fallback).catch((second: unknown) => {
        if (!(second instanceof FeedError)) throw second;
        throw new FeedError(first.source, `${first.reason}. Its mirror failed too: ${second.message}`);
      });
    }),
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
      await fingerprinted(await fetchVulnCheck(url, token, publishers.network(run.options.signal))),
    ),
  );
}
