export { fetchCve5Delta, fetchCve5Record } from './cve5/fetch-cve5';
export { datedEpssUrl, epssDayOf } from './epss/epss-header';
export { readEpss } from './epss/read-epss';
export { FeedError } from './feed-error';
export { fileAt, fileOfBytes, listFeedFiles } from './files/feed-files';
export { filesOfFeed, namesFile } from './files-of-feed';
export { identifyFeed } from './identify-feed';
export { readKev } from './kev/read-kev';
export { download, type DownloadedFile, type DownloadOptions } from './network/download';
export type { FileVersion } from './network/http';
export type { NetworkOptions } from './network/network-options';
export { Pacer } from './network/pacer';
export { downloadNvdFeed, nvdYears } from './nvd/download-feed';
export { NvdApi, type NvdPosition } from './nvd/nvd-api';
export { readNvd } from './nvd/read-nvd';
export { OsvExport } from './osv/osv-export';
export { readAdvisories } from './osv/read-advisories';
export { type FeedUrls, PUBLISHER_URLS } from './publisher-urls';
export {
  EXPLOITED_LIST_NAMES,
  EXPLOITED_LISTS,
  exploitedListReaders,
  exploitReaders,
  KNOWLEDGE_FEEDS,
  knowledgeReaders,
  recordReaders,
} from './registry';
export type * from './types';
export { fetchVulnCheck } from './vulncheck/fetch-vulncheck';
