import type { ExploitIndex } from '@trisage/cve-model';
import { readActorLinks } from './actor-links/read-actor-links';
import { readAttack } from './attack/read-attack';
import { readCve5 } from './cve5/read-cve5';
import { readCwe } from './cwe/read-cwe';
import { readEnisa } from './enisa/read-enisa';
import { readEpss } from './epss/read-epss';
import { readExploitDb } from './exploitdb/read-exploitdb';
import { readIocs } from './iocs/read-iocs';
import { readKev } from './kev/read-kev';
import { readMetasploit } from './metasploit/read-metasploit';
import { readMispActors } from './misp-actors/read-misp-actors';
import { readNuclei } from './nuclei/read-nuclei';
import { readNvd } from './nvd/read-nvd';
import { readAdvisories } from './osv/read-advisories';
import { readRansomware } from './ransomware/read-ransomware';
import { readTechniques } from './techniques/read-techniques';
import type { ExploitedList, FeedId, FeedReader, KnowledgeFeed, RecordFeed } from './types';
import { readVulnCheck } from './vulncheck/read-vulncheck';

export const recordReaders: Record<RecordFeed, typeof readNvd> = { nvd: readNvd, cve5: readCve5 };

export const exploitedListReaders: Record<ExploitedList, typeof readEnisa> = {
  enisa: readEnisa,
  vulncheck: readVulnCheck,
};

/** The name under which each list is credited. */
export const EXPLOITED_LIST_NAMES = { enisa: 'ENISA', vulncheck: 'VulnCheck KEV' } as const;

export const EXPLOITED_LISTS = Object.keys(exploitedListReaders) as readonly ExploitedList[];

export const exploitReaders: Record<ExploitIndex, typeof readExploitDb> = {
  exploitdb: readExploitDb,
  metasploit: readMetasploit,
  nuclei: readNuclei,
};

export const knowledgeReaders: Record<KnowledgeFeed, typeof readAttack> = {
  attack: readAttack,
  'misp-actors': readMispActors,
  techniques: readTechniques,
  ransomware: readRansomware,
  iocs: readIocs,
  'actor-links': readActorLinks,
  cwe: readCwe,
};

export const KNOWLEDGE_FEEDS = Object.keys(knowledgeReaders) as readonly KnowledgeFeed[];

/** Detection tries them in this order. OSV comes last, because an ATT&CK bundle has its keys too. */
export const readers: Record<FeedId, FeedReader<unknown>> = {
  ...recordReaders,
  kev: readKev,
  ...exploitedListReaders,
  epss: readEpss,
  ...exploitReaders,
  ...knowledgeReaders,
  osv: readAdvisories,
};

export const FEED_IDS = Object.keys(readers) as readonly FeedId[];
