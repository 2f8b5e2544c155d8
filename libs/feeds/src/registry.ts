import type { ExploitIndex } from '@trisage/cve-model';
import { isCve5, readCve5 } from './cve5/read-cve5';
import { isEpss } from './epss/epss-header';
import { isExploitDb, readExploitDb } from './exploitdb/read-exploitdb';
import type { ExploitReader } from './exploits/exploit-reader';
import { isKev } from './kev/read-kev';
import { isMetasploit, readMetasploit } from './metasploit/read-metasploit';
import { isNuclei, readNuclei } from './nuclei/read-nuclei';
import { isNvd, readNvd } from './nvd/read-nvd';
import type { FeedId, RecordFeed, RecordReader } from './types';

/** Each judges the first few kilobytes of a file's text. They are asked in this order. */
export const detectors: Record<FeedId, (head: string) => boolean> = {
  nvd: isNvd,
  cve5: isCve5,
  kev: isKev,
  epss: isEpss,
  exploitdb: isExploitDb,
  metasploit: isMetasploit,
  nuclei: isNuclei,
};

export const FEED_IDS = Object.keys(detectors) as readonly FeedId[];

export const recordReaders: Record<RecordFeed, RecordReader> = { nvd: readNvd, cve5: readCve5 };

export const exploitReaders: Record<ExploitIndex, ExploitReader> = {
  exploitdb: readExploitDb,
  metasploit: readMetasploit,
  nuclei: readNuclei,
};
