import { type ProxySettings, readProxySettings } from '@trisage/http-client';
import envPaths from 'env-paths';
import type { KeyObject } from 'node:crypto';
import { resolve } from 'node:path';
import { Refusal } from '../errors';
import { readPublicKey } from '../signing-keys';
import { type Env, EnvReader } from './env-reader';

export const FEED_URL_SETTINGS = {
  nvdApi: 'TRISAGE_NVD_API_URL',
  nvdFeeds: 'TRISAGE_NVD_FEEDS_URL',
  cve5: 'TRISAGE_CVE5_URL',
  kev: 'TRISAGE_KEV_URL',
  kevMirror: 'TRISAGE_KEV_MIRROR_URL',
  enisa: 'TRISAGE_ENISA_URL',
  vulncheck: 'TRISAGE_VULNCHECK_URL',
  epss: 'TRISAGE_EPSS_URL',
  exploitdb: 'TRISAGE_EXPLOITDB_URL',
  metasploit: 'TRISAGE_METASPLOIT_URL',
  nuclei: 'TRISAGE_NUCLEI_URL',
  attack: 'TRISAGE_ATTACK_URL',
  mispActors: 'TRISAGE_MISP_ACTORS_URL',
  techniques: 'TRISAGE_TECHNIQUES_URL',
  ransomware: 'TRISAGE_RANSOMWARE_URL',
  iocs: 'TRISAGE_IOCS_URL',
  osv: 'TRISAGE_OSV_URL',
  cwe: 'TRISAGE_CWE_URL',
} as const;

export type FeedUrlName = keyof typeof FEED_URL_SETTINGS;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

const MEGABYTE = 1024 * 1024;

/** The checked environment. Making one throws a refusal that lists every mistake. */
export class Settings {
  readonly dataDir: string;
  readonly host: string;
  readonly localPort: number;
  readonly intelPort: number;
  readonly offline: boolean;
  readonly databaseUrl: string | null;
  /** Null when embedded and unset; the data directory then holds one. */
  readonly secretKey: string | null;
  readonly maxUploadBytes: number;
  /** How long a client may take to send one request. */
  readonly requestTimeoutMs: number;
  /** Addresses and ranges whose X-Forwarded-For is believed. */
  readonly trustedProxies: string[];
  /** For outbound requests. */
  readonly proxies: ProxySettings;
  readonly logLevel: LogLevel;
  readonly nvdApiKey: string | null;
  /** Without it, VulnCheck is never asked. */
  readonly vulncheckToken: string | null;
  readonly redisUrl: string | null;
  /** Where users reach intel-api, for links. Null when that is its own address. */
  readonly publicUrl: string | null;
  /** Where users reach local-app, for links. Null when that is not set. */
  readonly consoleUrl: string | null;
  readonly upgradeUrl: string | null;
  readonly smtpUrl: string | null;
  readonly mailFrom: string | null;
  /** Starts local-app in production mode. */
  readonly accessToken: string | null;
  /** With it, intel-api's /metrics needs it as a bearer token. */
  readonly metricsToken: string | null;
  readonly aiUrl: string | null;
  /** An intel-api to sync from, instead of the publishers. */
  readonly intel: { url: string; key: string } | null;
  /** With it, only bundles that it verifies are taken. */
  readonly bundlePublicKey: KeyObject | null;
  /** The key that intel-api signs its bundle with. */
  readonly bundleKeyFile: string | null;
  readonly aiTimeoutSeconds: number;
  readonly licencePublicKey: string | null;
  /** Host names, in lower case, that webhooks may use without https or a public address. */
  readonly webhookAllowHosts: string[];
  /** OSV's ecosystems to fetch besides those that the assets use, in lower case. */
  readonly osvEcosystems: string[];
  /** Only the addresses that the operator set. */
  readonly feedUrls: Partial<Record<FeedUrlName, string>> = {};

  constructor(
    env: Env,
    /** The data is the demo's, and every answer is marked so. */
    readonly sampleData = false,
  ) {
    const read = new EnvReader(env);
    this.dataDir = resolve(read.text('TRISAGE_DATA_DIR') ?? envPaths('trisage', { suffix: '' }).data);
    this.host = read.text('TRISAGE_HOST') ?? '127.0.0.1';
    this.localPort = read.integer('TRISAGE_LOCAL_PORT', 3001, 0, 65_535);
    this.intelPort = read.integer('TRISAGE_INTEL_PORT', 3000, 0, 65_535);
    this.offline = read.switch('TRISAGE_OFFLINE');
    this.databaseUrl = read.url('DATABASE_URL', ['postgres', 'postgresql']);
    this.secretKey = read.text('TRISAGE_SECRET_KEY');
    this.maxUploadBytes = read.integer('TRISAGE_MAX_UPLOAD_MB', 50, 1, 4096) * MEGABYTE;
    this.requestTimeoutMs = read.integer('TRISAGE_REQUEST_TIMEOUT_SECONDS', 600, 1, 86_400) * 1000;
    this.trustedProxies = read.networks('TRISAGE_TRUSTED_PROXIES');
    this.proxies = readProxySettings(env);
    this.logLevel = read.choice('TRISAGE_LOG_LEVEL', LOG_LEVELS, 'info');
    this.redisUrl = read.url('REDIS_URL', ['redis', 'rediss']);
    this.publicUrl = read.url('TRISAGE_PUBLIC_URL', ['http', 'https'])?.replace(/\/+$/, '') ?? null;
    this.consoleUrl = read.url('TRISAGE_CONSOLE_URL', ['http', 'https'])?.replace(/\/+$/, '') ?? null;
    this.upgradeUrl = read.url('TRISAGE_UPGRADE_URL', ['http', 'https']);
    this.smtpUrl = read.url('TRISAGE_SMTP_URL', ['smtp', 'smtps']);
    this.mailFrom = read.text('TRISAGE_MAIL_FROM');
    this.accessToken = read.text('TRISAGE_ACCESS_TOKEN');
    this.metricsToken = read.text('TRISAGE_METRICS_TOKEN');
    if (this.metricsToken && !/^[!-~]+$/.test(this.metricsToken))
      read.problems.push('TRISAGE_METRICS_TOKEN must be ASCII, with no spaces.');
    this.aiUrl = read.url('TRISAGE_AI_URL', ['http', 'https']);
    this.aiTimeoutSeconds = read.integer('TRISAGE_AI_TIMEOUT_SECONDS', 180, 1, 300);
    this.licencePublicKey = read.text('TRISAGE_LICENCE_PUBLIC_KEY');
    this.webhookAllowHosts = read.list('TRISAGE_WEBHOOK_ALLOW_HOSTS');
    const [intelUrl, intelKey] = [
      read.url('TRISAGE_INTEL_URL', ['http', 'https']),
      read.text('TRISAGE_INTEL_KEY'),
    ];
    this.intel = intelUrl && intelKey ? { url: intelUrl.replace(/\/+$/, ''), key: intelKey } : null;
    if (intelUrl && !/^[!-~]+$/.test(intelKey ?? ''))
      read.problems.push('TRISAGE_INTEL_URL needs an API key in TRISAGE_INTEL_KEY.');
    const bundleKey = read.text('TRISAGE_BUNDLE_PUBLIC_KEY');
    this.bundlePublicKey = bundleKey ? readPublicKey(bundleKey) : null;
    if (bundleKey && !this.bundlePublicKey)
      read.problems.push(
        'TRISAGE_BUNDLE_PUBLIC_KEY must be an Ed25519 public key, as `trisage licence keygen` prints it.',
      );
    this.bundleKeyFile = read.text('TRISAGE_BUNDLE_KEY_FILE');
    this.osvEcosystems =
      read
        .text('TRISAGE_OSV_ECOSYSTEMS')
        ?.toLowerCase()
        .split(/\s*,\s*/)
        .filter(Boolean) ?? [];
    this.nvdApiKey = read.text('NVD_API_KEY');
    this.vulncheckToken = read.text('VULNCHECK_API_TOKEN');
    if (this.vulncheckToken && !/^[!-~]+$/.test(this.vulncheckToken))
      read.problems.push('VULNCHECK_API_TOKEN must be the token alone, with no spaces.');
    for (const [feed, name] of Object.entries(FEED_URL_SETTINGS)) {
      const url = read.url(name, ['http', 'https']);
      if (url) this.feedUrls[feed as FeedUrlName] = url;
    }

    if (read.text('DATABASE_URL') && !this.secretKey) {
      read.problems.push(
        'TRISAGE_SECRET_KEY is required with DATABASE_URL. Make one with `openssl rand -hex 32`, and give every replica the same.',
      );
    }
    if (read.problems.length > 0) throw new Refusal('invalid', read.problems.join('\n'));
  }
}
