import type { Confidence, Detection } from '@trisage/cve-model';
import type { Justification } from './common/justifications';

export type FormatId =
  | 'nessus'
  | 'qualys'
  | 'nuclei'
  | 'burp'
  | 'zap'
  | 'trivy'
  | 'openvas'
  | 'grype'
  | 'nmap'
  | 'sarif'
  | 'cyclonedx'
  | 'osv'
  | 'spdx'
  | 'syft'
  | 'rapid7'
  | 'dependency-check'
  | 'defender'
  | 'aws'
  | 'github'
  | 'gitlab'
  | 'snyk'
  | 'npm-audit'
  | 'wazuh'
  | 'semgrep'
  | 'dependency-track'
  | 'generic'
  | 'csv';

export type Severity = 'critical' | 'high' | 'medium' | 'low' | 'info';

/** What a report calls the thing that it scanned. */
export interface ScannedAsset {
  kind: 'host' | 'image' | 'site' | 'project';
  /**
   * A host's best name, else its address; an image's repository; a site's origin; a project's name.
   * Null when the report gives none, or a generic one such as `.`.
   */
  name: string | null;
  /** A host's other names. */
  aliases: string[];
  /** IP addresses. */
  addresses: string[];
  os: string | null;
  /** Facts that change between scans without making it another asset: `tag`, `digest`, `mac`. */
  attributes: Record<string, string>;
  /** The name that release 0.1.0 gave the asset, if that differs. */
  formerName?: string;
}

export type FindingClass = 'system-package' | 'library' | 'misconfiguration' | 'secret';

/** The limits of a report's results for one asset. An absent field sets no limit. */
export interface Extent {
  /** It is a page, a difference or a set of statements, so what it leaves out may still be there. */
  isIncomplete?: true;
  /** It may be whole, but a last page or a search would look the same. */
  isUnproven?: true;
  /** It is one whole run, but does not say whether an option narrowed that. Such a run would lack most earlier findings. */
  mayBeNarrowed?: true;
  /** The items that an incomplete or unproven report calls fixed, each by its `fixedKey`. */
  fixed?: string[];
  /** It lists only findings with one of these ratings. */
  severities?: Severity[];
  confidences?: Confidence[];
  /** It lists only findings that have a fixed version. */
  onlyFixable?: true;
  /** The kinds of finding that it shows to have been looked for. */
  classes?: FindingClass[];
  /** Only these locations were looked at. A package counts as its `path`, if it has one. */
  locations?: string[];
  /** The files that it read. Any other was either deleted or left out. */
  scannedFiles?: string[];
  /** Locations that were not looked at, each with all that lies under it. */
  skipped?: string[];
  /** Packages that are still installed, but could not be checked, by their locations. */
  unchecked?: string[];
  /** Only these rules ran. Each also stands for its variants, such as `rule:matcher`. */
  rules?: string[];
  /** Rules that failed or timed out. */
  failedRules?: string[];
  /** In Docker's spelling, such as `arm64`. It and `category` name one of several analyses that live side by side. */
  architecture?: string;
  category?: string;
  /** It says nothing of findings with other `keyColumns`. */
  keyColumns?: string;
}

/** What tells one hit of a rule from the others in its file. The texts are short hashes. */
export interface Hit {
  line: number | null;
  /** Of the tool's own fingerprint. */
  fingerprint?: string;
  /** Of the code, without its white space. */
  snippet?: string;
  /** Of what else stays the same when lines shift: the message and the columns. */
  shape?: string;
  /** The location starts with a checkout folder, because the report does not say where the project's root is. */
  isPathAbsolute?: true;
}

/** A report's statement that a finding needs no fix. False positives and "not affected" are `dismissed`. */
export interface Suppression {
  state: 'accepted' | 'dismissed';
  /** What the report calls it, with its reason if it gives one. */
  statement: string;
  /** In OpenVEX's terms. */
  justification?: Justification;
}

/** One asset that the report covers, with or without findings. */
export interface AssetCoverage {
  asset: ScannedAsset;
  /** ISO 8601 in UTC. */
  scannedAt: string | null;
  /** False when the scanner tried and could not reach it. */
  reachable: boolean;
  /** Whether the scanner signed in. `failed`: it tried and could not. Null: the report does not say. */
  credentials: 'used' | 'failed' | 'none' | null;
  extent?: Extent;
}

/** @deprecated Use `AssetCoverage`. */
export type Coverage = AssetCoverage;

/** What a report says about a fix, beyond its version and its solution. */
export interface FixFacts {
  /** The package's type, where no package URL gives it; for a service, the distribution that built it. */
  ecosystem?: string;
  /** The distribution's release, if the scanner says that it has reached its end of life. */
  endedRelease?: string;
  /** The product that the scanner detected. */
  cpe?: string;
  /** The numbers of the Microsoft updates that the output says are missing. */
  kbs?: string[];
  /** Those updates are cumulative. */
  isRollup?: true;
  /** The newest version of the checked file that has the flaw, where no fixed version is given. */
  build?: string;
  /** When the patch was published: `2018-09`. */
  patchMonth?: string;
  /** The day on which the vendor released the patch, in UTC. */
  patchReleasedOn?: string;
  /** The scanner says so, rather than only giving no solution. */
  hasNoKnownFix?: true;
  /** No update closes the finding alone. */
  needsRegistryValue?: true;
  /** An update is missing as well as the registry value. */
  lacksUpdate?: true;
}

export interface ScannerFinding {
  /** The `key` of the asset's event. */
  assetKey: string;
  /**
   * Where on the asset, spelt alike by all formats: `443/tcp`, a package's name, a URL's path, a file.
   * Empty for the asset as a whole. Never holds an installed version.
   */
  location: string;
  /** The scanner's id for the check. For an audit result it includes the check's name. */
  rule: string;
  kind: 'vulnerability' | 'misconfiguration' | 'secret';
  title: string;
  description: string | null;
  /** Canonical, distinct and sorted. */
  cveIds: string[];
  /** The same flaw's other ids: GHSA, GO, RUSTSEC. */
  aliases: string[];
  cweIds: string[];
  severity: Severity;
  cvssScore: number | null;
  cvssVector: string | null;
  package: { name: string; purl: string | null; path: string | null } | null;
  installedVersion: string | null;
  fixedVersion: string | null;
  /** Null when the scanner knows none ("n/a"). */
  solution: string | null;
  /** Short, and never a secret that the scanner found. */
  evidence: string | null;
  /** The scanner's first-discovered time, ISO 8601 in UTC. */
  firstSeenAt: string | null;
  /** Whether only a signed-in scan can see it. Null: the report does not say. */
  needsCredentials: boolean | null;
  /** What kind of flaw it is, and how the scanner found it. Every format here sets it. */
  detection?: Detection;
  fixFacts?: FixFacts;
  /** For a finding in a file, of which one rule can have several. */
  hit?: Hit;
  /** The location that release 0.1.0 gave the hit, if that differs. */
  formerLocation?: string;
  /** For a row of a mapped CSV file, a hash of the names of the columns that identify it. */
  keyColumns?: string;
  suppression?: Suppression;
  /** The report suppresses it but still lists it as a live flaw, so it stays among `findings`. */
  isCounted?: true;
  /** It comments on a flaw that a scan found, as VEX does. With no location, it is about the whole asset. */
  isStatement?: true;
  /** Set on all but the first finding made of one item of the report, which counts once in a summary. */
  continuesItem?: true;
}

/** A package or product that an asset runs. */
export interface Component {
  /** As the file wrote it. */
  purl: string | null;
  /** As its ecosystem names it: `group:artifact` for Maven. */
  name: string;
  version: string | null;
  /** Only where no package URL says more. */
  cpe?: string;
  path?: string;
  /** What a system package was built from, where the file says so outside the package URL. */
  source?: { name: string; version: string | null };
  /** The file names no system package's source, so this one may have been built from one of another name. */
  isSourceUnknown?: true;
  /** For a system package, the distribution that the file names as a whole, such as `debian-11`. */
  distro?: string;
}

/** The components that a file gives for one asset. */
export interface ListedComponents {
  components: Component[];
  /** The names of those that were left out for a malformed package URL. */
  skipped: string[];
  /** It is an SBOM of the whole asset, and not only what a scanner happened to detect or report. */
  isWhole: boolean;
  /** A scanner has already looked for flaws in them. */
  isScanned: boolean;
}

export interface ReportFacts {
  /** The program that wrote it, in lower case and with no version, where many share the format. */
  tool: string | null;
  policy: string | null;
  /** ISO 8601 in UTC; stands for assets that have no time of their own. */
  scannedAt: string | null;
}

/**
 * What a format yields as it reads. An asset's event may come before or after its findings; a later
 * event with the same key replaces the earlier one. An asset's components may come in several events, which add up.
 */
export type ReportEvent =
  | { type: 'report'; facts: Partial<ReportFacts> }
  | { type: 'asset'; key: string; coverage: AssetCoverage }
  | { type: 'finding'; finding: ScannerFinding }
  | { type: 'components'; key: string; list: ListedComponents }
  | { type: 'warning'; message: string };

export interface ScannerFormat {
  id: FormatId;
  name: string;
  extensions: readonly string[];
  /** Judges the start of the decoded text. */
  detect(head: string): boolean;
  /** Yields events in batches, because awaiting each one would cost more than parsing it. */
  parse(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]>;
}

/** A whole report, as `readReport` collects it. */
export interface Report extends ReportFacts {
  format: FormatId;
  assets: Map<string, AssetCoverage>;
  /** One per item of the report, repeats included, and those marked `continuesItem`. */
  findings: ScannerFinding[];
  /** Those with a `suppression` that are not counted, which `findings` and the summary leave out. */
  suppressed?: ScannerFinding[];
  /** By the asset's key. */
  components?: Map<string, ListedComponents>;
  warnings: string[];
}

/** What `parseReport` yields: the format first, then that format's events. */
export type ParseEvent =
  { type: 'format'; format: FormatId } | { type: 'suppressed'; finding: ScannerFinding } | ReportEvent;

export type CsvField =
  | 'host'
  | 'address'
  | 'image'
  | 'project'
  | 'port'
  | 'protocol'
  | 'location'
  | 'package'
  | 'title'
  | 'rule'
  | 'cves'
  | 'severity'
  | 'cvssScore'
  | 'cvssVector'
  | 'cwes'
  | 'installedVersion'
  | 'fixedVersion'
  | 'description'
  | 'solution'
  | 'evidence'
  | 'firstSeen'
  | 'status';

export type CsvStatus = 'open' | 'fixed' | Suppression['state'];

/** How to read the CSV files of a tool that has no format here. */
export interface CsvMapping {
  id: number;
  name: string;
  /** The names of all the columns, by which such a file is recognised. */
  header: string[];
  /** The column that holds each field. */
  columns: Partial<Record<CsvField, string>>;
  /** What the words in those two columns mean. */
  severities: Record<string, Severity>;
  statuses: Record<string, CsvStatus>;
  /** Each file lists every open flaw of the assets that it names. */
  isComplete: boolean;
}

export interface ParseOptions {
  /** Tried on a file that no format claims. */
  mappings?: readonly CsvMapping[];
  /** Skips detection, and reads the file with this mapping. */
  mapping?: CsvMapping;
  /** Skips detection. */
  format?: FormatId;
  /** Counted after unzipping. */
  maxBytes?: number;
}

export interface ReportSummary {
  totalFindings: number;
  severity: Record<Severity, number>;
  uniqueCVEs: number;
  /** Sorted as text. */
  cves: string[];
}
