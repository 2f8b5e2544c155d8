import { plainName } from '@trisage/text-streams';
import { severityOfWord } from '../../common/ratings';
import type { CsvField, CsvMapping, CsvStatus, Severity } from '../../types';
import { wordKey } from './mapping';

/** Best first. A bare `ID` is no rule: it mostly counts rows, and then names another flaw in the next file. */
const COLUMN_NAMES = namesBy<CsvField>({
  host: `host hostname fqdn dnsname asset assetname affectedhost affectedhosts affectedasset affectedassets affectedsystem
    affectedsystems hosts target server system machine device devicename computer computername site rechner hôte`,
  address: 'ip ipaddress ipaddr hostip assetip ipv4 address ipadresse adresseip',
  image: 'image imagename containerimage',
  project: 'project repository repo application app projekt',
  port: 'port portnumber',
  protocol: 'protocol proto protokoll',
  location: 'location url affectedurl uri endpoint path file filepath filename pfad',
  package: 'package packagename pkgname pkg component componentname library dependency software paket',
  title: `title findingtitle vulnerabilitytitle issuetitle findingname vulnerabilityname vulnname issuename finding
    vulnerability vuln flaw weakness issue checkname pluginname rulename titel schwachstelle befund titre vulnérabilité título name summary`,
  rule: 'ruleid checkid pluginid testid signatureid templateid rule',
  cves: 'cve cves cveid cveids cvelist cvenumber vulnerabilityid advisory advisoryid',
  severity: `severity risk riskrating risklevel rating priority prio sev criticality schweregrad risiko kritikalität
    gravité sévérité severidad`,
  cvssScore:
    'cvssscore cvss cvssv3 cvss3 cvssv3score cvss3score cvssv31 cvssv31score cvssbasescore basescore',
  cvssVector: 'cvssvector cvssv3vector cvss3vector vector vectorstring',
  cwes: 'cwe cwes cweid',
  installedVersion: 'installedversion currentversion packageversion componentversion installed version',
  fixedVersion: 'fixedversion fixversion fixedin patchedversion',
  description: 'description details detail synopsis summary beschreibung descripción',
  solution: 'solution remediation recommendation recommendations mitigation fix lösung empfehlung maßnahme',
  evidence: 'evidence proof proofofconcept output nachweis',
  firstSeen: `firstseen firstfound firstdetected firstdiscovered discovered datediscovered datefound found foundon
    detected reported datereported date datum gefunden`,
  status: 'status state findingstatus reteststatus zustand statut estado',
});

const SEVERITY_WORDS = namesBy<Severity>({
  critical: 'crit kritisch critique crítica crítico',
  high: 'hoch élevé élevée haute alta alto',
  medium: 'med mittel moyen moyenne media medio',
  low: 'niedrig gering faible basse baja bajo',
  info: 'hinweis informativ',
});

/** "Closed" and "done" are not among them, since they are also said of what will never be fixed. */
const STATUS_WORDS = namesBy<CsvStatus>({
  open: 'open new active reopened confirmed inprogress notfixed unfixed offen neu ouvert abierto',
  fixed: 'fixed resolved remediated patched behoben corrigé corregido',
  accepted: 'accepted riskaccepted acceptedrisk wontfix akzeptiert',
  dismissed: 'falsepositive notaffected fehlalarm',
});

/** Inventories have such columns too. */
const VAGUE_NAMES = ['name', 'summary', 'criticality'];

export function guessColumns(header: readonly string[]): CsvMapping['columns'] {
  const unused = new Map(header.toReversed().map((name) => [plainName(name), name]));
  const columns: CsvMapping['columns'] = {};
  for (const [field, names] of COLUMN_NAMES) {
    const name = names.find((one) => unused.has(one));
    if (name === undefined) continue;
    columns[field] = unused.get(name);
    unused.delete(name);
  }
  return columns;
}

/** The column which shows that a table lists findings, if one does. A title or a CVE count alone shows nothing. */
export function columnOfFindings(header: readonly string[]): string | undefined {
  const { title, rule, cves, severity, cvssScore, solution } = guessColumns(
    header.filter((name) => !VAGUE_NAMES.includes(plainName(name))),
  );
  if (title && plainName(title) !== 'title') return title;
  return (severity ?? cvssScore ?? solution) && (cves ?? rule ?? title);
}

/** What a person is offered for a table's columns and words. A file is read only by what they then save. */
export function guessMapping(
  table: readonly { name: string; values: readonly string[] }[],
): Pick<CsvMapping, 'columns' | 'severities' | 'statuses'> {
  const columns = guessColumns(table.map(({ name }) => name));
  const words = table.flatMap(({ values }) => values);
  const meanings = <Meaning>(of: (word: string) => Meaning | null | undefined): Record<string, Meaning> =>
    Object.fromEntries(
      words.flatMap((word) => {
        const meaning = of(word);
        return meaning ? [[word, meaning]] : [];
      }),
    );
  return {
    columns,
    severities: meanings((word) => usualSeverity(word) ?? meaningOf(SEVERITY_WORDS, word)),
    // To package scanners, "fixed" means that a fix exists.
    statuses: meanings((word) =>
      columns.fixedVersion && wordKey(word) === 'fixed' ? 'open' : meaningOf(STATUS_WORDS, word),
    ),
  };
}

/** For the words that need no mapping. A number has no usual meaning: 5 is the worst of one scale and the least of another. */
export function usualSeverity(word: string): Severity | null {
  const key = wordKey(word);
  return key === 'unknown' ? null : severityOfWord(key);
}

function meaningOf<Meaning>(words: [Meaning, string[]][], word: string): Meaning | undefined {
  const name = plainName(word);
  return words.find(([, names]) => names.includes(name))?.[0];
}

function namesBy<Key extends string>(lists: Record<Key, string>): [Key, string[]][] {
  return (Object.entries(lists) as [Key, string][]).map(([key, names]) => [key, names.split(/\s+/)]);
}
