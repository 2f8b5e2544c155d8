import { asArray, asInstant, asObjects, type JsonPath } from '@trisage/text-streams';
import { at } from '../../common/json-at';
import type { DocumentReader } from '../../common/json-documents';
import type { Oddities } from '../../common/oddities';
import { type AffectedPackage, asOneItem, NO_PACKAGE } from '../../common/package-finding';
import { label } from '../../common/texts';
import type { ReportEvent, ScannerFinding } from '../../types';
import { packageOfComponent, packageOfRef, refInLink } from './component';
import { subjectAsset, toolOf } from './metadata';
import { findingOf, isDismissed, readVulnerability, type Vulnerability } from './vulnerability';

const LISTS: readonly unknown[] = ['components', 'services', 'vulnerabilities', 'dependencies'];
const DISMISSED = 'Vulnerabilities left out as not affected, false positive or resolved';

/** One document. Its vulnerabilities wait for the end, since the components they refer to may follow them. */
export class Bom implements DocumentReader {
  private readonly packages = new Map<string, AffectedPackage>();
  private readonly waiting: { vulnerability: Vulnerability; owner: AffectedPackage | null; line: number }[] =
    [];
  private metadata: unknown;
  private isBom = false;
  private listsVulnerabilities = false;

  constructor(
    private readonly key: string,
    private readonly oddities: Oddities,
  ) {}

  open([field, ...rest]: JsonPath, kind: 'object' | 'array'): boolean {
    this.listsVulnerabilities ||= field === 'vulnerabilities';
    return kind === 'array' && rest.length === 0 && LISTS.includes(field);
  }

  read([field]: JsonPath, value: unknown, line: number): ReportEvent[] {
    if (field === 'bomFormat' || field === 'specVersion') this.isBom = true;
    else if (field === 'components' || field === 'services') this.addComponent(value, line);
    else if (field === 'vulnerabilities') this.addVulnerability(value, null, line);
    else if (field === 'metadata') {
      this.metadata = value;
      const subject = at(value, 'component');
      // Unless it is a package too, what affects the subject affects the asset as a whole.
      const isPackage = at(subject, 'type') !== 'container' && label(at(subject, 'purl')) !== null;
      this.addComponent(subject, line, isPackage ? packageOfComponent(subject) : NO_PACKAGE);
    }
    return [];
  }

  end(): ReportEvent[] | null {
    if (!this.isBom) return null;
    const tool = toolOf(this.metadata);
    const scannedAt = asInstant(at(this.metadata, 'timestamp'));
    // Grype writes no plain SBOMs, and leaves the section out of a clean scan.
    const reachable = this.listsVulnerabilities || tool === 'grype';
    const coverage = { asset: subjectAsset(this.metadata), scannedAt, reachable, credentials: null };
    const message = 'This SBOM has no vulnerabilities section, so it is no scan and closes nothing';
    return [
      { type: 'report', facts: { tool, scannedAt } },
      { type: 'asset', key: this.key, coverage },
      ...this.waiting
        .flatMap(({ vulnerability, owner, line }) => this.findingsOf(vulnerability, owner, line))
        .map((finding): ReportEvent => ({ type: 'finding', finding })),
      ...(reachable ? [] : [{ type: 'warning', message } as const]),
    ];
  }

  private addComponent(component: unknown, line: number, affected = packageOfComponent(component)): void {
    const ref = label(at(component, 'bom-ref'));
    if (ref !== null) this.packages.set(ref, affected);
    this.isBom ||= ref !== null || affected.purl !== null;
    // The old extension may list vulnerabilities inside their component.
    const vulnerabilities = at(component, 'vulnerabilities');
    this.listsVulnerabilities ||= Array.isArray(vulnerabilities);
    for (const entry of asArray(vulnerabilities)) this.addVulnerability(entry, affected, line);
    for (const inner of asObjects(at(component, 'components') ?? at(component, 'services')))
      this.addComponent(inner, line);
  }

  private addVulnerability(entry: unknown, owner: AffectedPackage | null, line: number): void {
    if (entry === null) return;
    this.isBom ||= at(entry, 'affects') !== undefined;
    if (isDismissed(entry)) return this.oddities.note(DISMISSED, line);
    const vulnerability = readVulnerability(entry);
    if (!vulnerability) return this.oddities.note('Vulnerabilities skipped for having no id', line);
    if (!vulnerability.isRated) this.oddities.note('Findings with no rating of their own', line);
    this.waiting.push({ vulnerability, owner, line });
  }

  private findingsOf(
    vulnerability: Vulnerability,
    owner: AffectedPackage | null,
    line: number,
  ): ScannerFinding[] {
    const findings = vulnerability.targets.flatMap(
      (target) => findingOf(this.key, vulnerability, target, owner ?? this.resolve(target.ref, line)) ?? [],
    );
    if (findings.length === 0) this.oddities.note(DISMISSED, line);
    return asOneItem(findings);
  }

  private resolve(ref: string | null, line: number): AffectedPackage {
    if (ref === null) return NO_PACKAGE;
    const inner = refInLink(ref);
    const affected = this.packages.get(ref) ?? this.packages.get(inner) ?? packageOfRef(inner);
    if (!affected) this.oddities.note('Findings whose component is not in the document', line);
    return affected ?? NO_PACKAGE;
  }
}
