import type { ExploitIndex } from '@trisage/cve-model';
import { isActorLinks, readActorLinks } from './actor-links/read-actor-links';
import { isAttack, readAttack } from './attack/read-attack';
import { isCve5, readCve5 } from './cve5/read-cve5';
import { isCwe, readCwe } from './cwe/read-cwe';
import { isEnisa, readEnisa } from './enisa/read-enisa';
import { isEpss } from './epss/epss-header';
import { isExploitDb, readExploitDb } from './exploitdb/read-exploitdb';
import type { ExploitedListReader } from './exploited/list-reader';
import type { ExploitReader } from './exploits/exploit-reader';
import { isIocs, readIocs } from './iocs/read-iocs';
import { isKev } from './kev/read-kev';
import { isMetasploit, readMetasploit } from './metasploit/read-metasploit';
import { isMispActors, readMispActors } from './misp-actors/read-misp-actors';
import { isNuclei, readNuclei } from './nuclei/read-nuclei';
import { isNvd, readNvd } from './nvd/read-nvd';
import { isOsv } from './osv/read-advisories';
import { isRansomware, readRansomware } from './ransomware/read-ransomware';
import { isTechniques, readTechniques } from './techniques/read-techniques';
import type {
  ExploitedList,
  FeedId,
  KnowledgeFeed,
  KnowledgeReader,
  RecordFeed,
  RecordReader,
} from './types';
import { isVulnCheck, readVulnCheck } from './vulncheck/read-vulncheck';

/** Each judges the first few kilobytes of a file's text. They are asked in this order. */
export const detectors: Record<FeedId, (head: string) => boolean> = {
  nvd: isNvd,
  cve5: isCve5,
  kev: isKev,
  enisa: isEnisa,
  vulncheck: isVulnCheck,
  epss: isEpss,
  exploitdb: isExploitDb,
  metasploit: isMetasploit,
  nuclei: isNuclei,
  attack: isAttack,
  'misp-actors': isMispActors,
  techniques: isTechniques,
  ransomware: isRansomware,
  iocs: isIocs,
  osv: isOsv,
  cwe: isCwe,
  'actor-links': isActorLinks,
};

export const FEED_IDS = Object.keys(detectors) as readonly FeedId[];

export const recordReaders: Record<RecordFeed, RecordReader> = { nvd: readNvd, cve5: readCve5 };

export const exploitedListReaders: Record<ExploitedList, ExploitedListReader> = {
  enisa: readEnisa,
  vulncheck: readVulnCheck,
};

/** The name under which each list is credited. */
export const EXPLOITED_LIST_NAMES = { enisa: 'ENISA', vulncheck: 'VulnCheck KEV' } as const;

export const EXPLOITED_LISTS = Object.keys(exploitedListReaders) as readonly ExploitedList[];

export const exploitReaders: Record<ExploitIndex, ExploitReader> = {
  exploitdb: readExploitDb,
  metasploit: readMetasploit,
  nuclei: readNuclei,
};

export const knowledgeReaders: Record<KnowledgeFeed, KnowledgeReader> = {
  attack: readAttack,
  'misp-actors': readMispActors,
  techniques: readTechniques,
  ransomware: readRansomware,
  iocs: readIocs,
  'actor-links': readActorLinks,
  cwe: readCwe,
};

export const KNOWLEDGE_FEEDS = Object.keys(knowledgeReaders) as readonly KnowledgeFeed[];
