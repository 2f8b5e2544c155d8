/** Where the publishers are. Nothing in this library falls back on these: a URL is always passed in. */
export const PUBLISHER_URLS = {
  nvdApi: 'https://services.nvd.nist.gov/rest/json/cves/2.0',
  nvdFeeds: 'https://nvd.nist.gov/feeds/json/cve/2.0',
  cve5: 'https://raw.githubusercontent.com/CVEProject/cvelistV5/main/cves',
  kev: 'https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json',
  kevMirror:
    'https://raw.githubusercontent.com/cisagov/kev-data/develop/known_exploited_vulnerabilities.json',
  enisa: 'https://euvdservices.enisa.europa.eu/api/kev/dump',
  vulncheck: 'https://api.vulncheck.com/v3/backup/vulncheck-kev',
  epss: 'https://epss.empiricalsecurity.com/epss_scores-current.csv.gz',
  exploitdb: 'https://gitlab.com/exploit-database/exploitdb/-/raw/main/files_exploits.csv',
  metasploit:
    'https://raw.githubusercontent.com/rapid7/metasploit-framework/master/db/modules_metadata_base.json',
  nuclei: 'https://raw.githubusercontent.com/projectdiscovery/nuclei-templates/main/cves.json',
  attack:
    'https://raw.githubusercontent.com/mitre-attack/attack-stix-data/master/enterprise-attack/enterprise-attack.json',
  mispActors: 'https://raw.githubusercontent.com/MISP/misp-galaxy/main/clusters/threat-actor.json',
  techniques: 'https://raw.githubusercontent.com/center-for-threat-informed-defense',
  ransomware:
    'https://raw.githubusercontent.com/BushidoUK/Ransomware-Vulnerability-Matrix/main/Vulnerabilities',
  osv: 'https://storage.googleapis.com/osv-vulnerabilities',
  cwe: 'https://cwe.mitre.org/data/csv/1000.csv.zip',
};

export type FeedUrls = typeof PUBLISHER_URLS & {
  /** A MISP feed or event of the operator's choice. */
  iocs?: string;
};
