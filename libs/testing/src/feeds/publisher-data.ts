import type { Cve5Record } from './cve5-builders';
import { DEFAULT_DAY } from './defaults';
import { DEFAULT_EPSS_MODEL, type EpssValues } from './epss-builders';
import type { ListedDays } from './exploited-builders';
import type { PublishedKevEntry } from './kev-builders';
import { defaultKnowledge, type KnowledgeData } from './knowledge-data';
import type { NvdCve } from './nvd-builders';

/** What the mock publishers serve. It is read at each request, so a test can change it at any time. */
export interface PublisherData extends KnowledgeData {
  nvd: NvdCve[];
  /** What the feed files hold, where they lag behind the API. */
  nvdInFeeds: NvdCve[] | null;
  /** When the feed files were made; by default, when the last record in any of them changed. */
  nvdFeedTime: string | null;
  /** The one key that the API accepts. */
  nvdApiKey: string;
  nvdPageSize: number;
  cve5: Cve5Record[];
  /** The ids in `delta.json`; by default, all. */
  cve5Delta: string[] | null;
  kev: PublishedKevEntry[];
  kevDay: string;
  enisa: object[];
  vulncheck: ListedDays;
  /** The one token that VulnCheck accepts. */
  vulncheckToken: string;
  epss: EpssValues;
  epssDay: string;
  epssModel: string;
  /** The dated files of earlier days. */
  epssArchive: Record<string, EpssValues>;
  /** The CVE ids in each exploit index. */
  exploitdb: string[];
  metasploit: string[];
  nuclei: string[];
  /** The publishers' clock. With one, the API enforces its rate limit and later years have no feed. */
  now: (() => Date) | null;
  /** False for a server that ignores `Range`. */
  honoursRanges: boolean;
  /** True for a server that answers with `Content-Encoding: gzip`, whatever the client accepts. */
  compresses: boolean;
}

export function publisherData(overrides: Partial<PublisherData>): PublisherData {
  return {
    nvd: [],
    nvdInFeeds: null,
    nvdFeedTime: null,
    nvdApiKey: 'test-nvd-key',
    nvdPageSize: 2000,
    cve5: [],
    cve5Delta: null,
    kev: [],
    kevDay: DEFAULT_DAY,
    enisa: [],
    vulncheck: {},
    vulncheckToken: 'test-vulncheck-token',
    epss: {},
    epssDay: DEFAULT_DAY,
    epssModel: DEFAULT_EPSS_MODEL,
    epssArchive: {},
    exploitdb: [],
    metasploit: [],
    nuclei: [],
    ...defaultKnowledge(),
    now: null,
    honoursRanges: true,
    compresses: false,
    ...overrides,
  };
}
