import { gzipSync } from 'node:zlib';
import { epssCsv } from './epss-builders';
import { exploitDbCsv, metasploitModules, nucleiIndex } from './exploit-builders';
import { kevCatalog, kevCsv } from './kev-builders';
import { nvdFeedFile } from './mock-nvd-feeds';
import type { PublisherData } from './publisher-data';
import { jsonReply, NOT_FOUND, type Reply } from './reply';

export const PUBLISHER_PATHS = {
  nvdApi: '/nvd/rest/json/cves/2.0',
  nvdFeeds: '/nvd/feeds',
  cve5: '/cve5/cves',
  kev: '/kev/known_exploited_vulnerabilities.json',
  epss: '/epss/epss_scores-current.csv.gz',
  exploitdb: '/exploitdb/files_exploits.csv',
  metasploit: '/metasploit/modules_metadata_base.json',
  nuclei: '/nuclei/cves.json',
};

/** Answers for everything that is published as a file. */
export function publishedFile(data: PublisherData, path: string): Reply {
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  switch (path) {
    case PUBLISHER_PATHS.kev:
      return jsonReply(kevCatalog(data.kev, data.kevDay));
    case PUBLISHER_PATHS.kev.replace('.json', '.csv'):
      return { status: 200, body: kevCsv(data.kev) };
    case PUBLISHER_PATHS.epss:
      return { status: 302, headers: { location: `epss_scores-${data.epssDay}.csv.gz` } };
    case PUBLISHER_PATHS.exploitdb:
      return { status: 200, body: exploitDbCsv(data.exploitdb) };
    case PUBLISHER_PATHS.metasploit:
      return jsonReply(metasploitModules(data.metasploit));
    case PUBLISHER_PATHS.nuclei:
      return { status: 200, body: nucleiIndex(data.nuclei) };
    case `${PUBLISHER_PATHS.cve5}/delta.json`:
      return cve5Delta(data);
    case `${PUBLISHER_PATHS.nvdFeeds}/${fileName}`:
      return nvdFeedFile(data, fileName);
    case `/epss/${fileName}`:
      return datedEpssFile(data, fileName);
    default:
      return cve5File(data, path);
  }
}

function datedEpssFile(data: PublisherData, fileName: string): Reply {
  const day = /^epss_scores-([\d-]{10})\.csv\.gz$/.exec(fileName)?.[1] ?? '';
  const scores = day === data.epssDay ? data.epss : data.epssArchive[day];
  return scores ? { status: 200, body: gzipSync(epssCsv(day, scores, data.epssModel)) } : NOT_FOUND;
}

function cve5File(data: PublisherData, path: string): Reply {
  const record = data.cve5.find(({ cveMetadata: { cveId } }) => {
    const folder = `${cveId.slice(4, 8)}/${Math.floor(Number(cveId.slice(9)) / 1000)}xxx`;
    return path === `${PUBLISHER_PATHS.cve5}/${folder}/${cveId}.json`;
  });
  return record ? jsonReply(record) : NOT_FOUND;
}

function cve5Delta(data: PublisherData): Reply {
  const ids = data.cve5Delta ?? data.cve5.map(({ cveMetadata }) => cveMetadata.cveId);
  const changes = ids.map((cveId) => ({ cveId, githubLink: `https://example.invalid/${cveId}.json` }));
  return jsonReply({
    numberOfChanges: changes.length,
    new: changes.slice(0, 1),
    updated: changes.slice(1),
    error: [],
  });
}
