import { join } from 'node:path';
import { type FeedUrls, type NetworkOptions, NvdApi, Pacer, PUBLISHER_URLS } from '@trisage/feeds';
import type { Clock, Settings } from '@trisage/server/platform';
import { ecosystemsNamed } from '../advisories/ecosystem-names';

/** How this process reaches the publishers. */
export class Publishers {
  readonly intel: Settings['intel'];
  /** Offline, or with an intel-api to ask, only those that the operator set. */
  readonly urls: Partial<Omit<FeedUrls, 'vulncheck'>>;
  /** Null without the user's token. No bundle has this list, so it is asked for beside an intel-api too. */
  readonly vulncheck: { url: string; token: string } | null;
  /** Those that the operator set. */
  readonly osvEcosystems: string[];
  /** Partial downloads wait here for the next sync. */
  readonly downloadDir: string;
  /** One client, because NVD's rate limit covers all our calls. */
  readonly nvdApi: NvdApi | null;
  private readonly pacer = new Pacer();

  constructor(
    private readonly settings: Settings,
    readonly clock: Clock,
    stopping: AbortSignal,
  ) {
    const { offline, feedUrls, vulncheckToken: token } = settings;
    const { vulncheck, ...urls } = { ...(offline || settings.intel ? {} : PUBLISHER_URLS), ...feedUrls };
    const vulncheckUrl = vulncheck ?? (offline ? null : PUBLISHER_URLS.vulncheck);
    // An operator who names a source of KEV does not want another one asked unbidden.
    if (feedUrls.kev && !feedUrls.kevMirror) delete urls.kevMirror;
    this.urls = urls;
    this.vulncheck = vulncheckUrl && token ? { url: vulncheckUrl, token } : null;
    this.intel = settings.intel;
    this.osvEcosystems = ecosystemsNamed(settings.osvEcosystems, 'TRISAGE_OSV_ECOSYSTEMS');
    this.downloadDir = join(settings.dataDir, 'downloads');
    const url = this.urls.nvdApi;
    this.nvdApi = url ? new NvdApi({ url, apiKey: settings.nvdApiKey, ...this.network(stopping) }) : null;
  }

  get any(): boolean {
    return this.intel !== null || this.vulncheck !== null || Object.keys(this.urls).length > 0;
  }

  network(signal?: AbortSignal): NetworkOptions {
    const { proxies } = this.settings;
    return {
      proxies,
      pacer: this.pacer,
      now: () => this.clock.now(),
      sleep: (ms, stop) => this.clock.sleep(ms, stop),
      signal,
    };
  }
}
