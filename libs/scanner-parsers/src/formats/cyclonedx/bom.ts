import { asArray, asInstant, asObjects, at, checkLimit, type JsonPath } from '@trisage/text-streams';
import { statedExtent } from '../../common/extent';
import type { DocumentReader } from '../../common/json-documents';
import { type AffectedPackage, asOneItem, NO_PACKAGE } from '../../common/package-finding';
import { label } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import { ComponentList } from '../../components/component-list';
import type { ReportEvent, ScannerFinding } from '../../types';
import { packageOfComponent, packageOfRef, refInLink } from './component';
import { architectureIn, isIncompleteComposition } from './extent';
import { addListed } from './listed';
import { subjectAsset, toolOf } from './metadata';
import { findingOf, isResolved, readVulnerability, type Vulnerability } from './vulnerability';

const LISTS: readonly unknown[] = [
  'components',
  'services',
  'vulnerabilities',
  'dependencies',
  'compositions',
];

/** When these list vulnerabilities, they still list every component. Others may list only the flawed ones. */
const LISTS_ALL: readonly unknown[] = ['trivy', 'grype'];

interface Entry {
  vulnerability: Vulnerability;
  /** The component that it is listed inside. */
  owner: AffectedPackage | null;
  isResolved: boolean;
  line: number;
}

/** One document. Its vulnerabilities wait for the end, since the components they refer to may follow them. */
export class Bom implements DocumentReader {
  private readonly packages = new Map<string, AffectedPackage>();
  private readonly waiting: Entry[] = [];
  private readonly size = { findings: 0, ids: 0 };
  private metadata: unknown;
  private readonly purls: (string | null)[] = [];
  private readonly listed: ComponentList;
  private subject = NO_PACKAGE;
  private hasInventory = false;
  private isIncomplete = false;
  private isBom = false;
  private listsVulnerabilities = false;

  constructor(
    private readonly key: string,
    private readonly warnings: Warnings,
  ) {
    this.listed = new ComponentList(warnings);
  }

  open([field, ...rest]: JsonPath, kind: 'object' | 'array'): boolean {
    this.listsVulnerabilities ||= field === 'vulnerabilities';
    return kind === 'array' && rest.length === 0 && LISTS.includes(field);
  }

  read([field]: JsonPath, value: unknown, line: number): ReportEvent[] {
    if (field === 'bomFormat' || field === 'specVersion') this.isBom = true;
    else if (field === 'components' || field === 'services') {
      this.hasInventory ||= value !== null;
      this.addComponent(value, line);
    } else if (field === 'compositions') this.isIncomplete ||= isIncompleteComposition(value);
    else if (field === 'vulnerabilities') this.addVulnerability(value, null, line);
    else if (field === 'metadata') {
      this.metadata = value;
      const subject = at(value, 'component');
      // Unless it is a package too, what affects the subject affects the asset as a whole.
      const isPackage = at(subject, 'type') !== 'container' && label(at(subject, 'purl')) !== null;
      this.subject = isPackage ? packageOfComponent(subject) : NO_PACKAGE;
      this.hasInventory ||= asObjects(at(subject, 'components')).length > 0;
      this.addComponent(subject, line, this.subject, true);
    }
    return [];
  }

  end(): ReportEvent[] | null {
    if (!this.isBom) return null;
    const tool = toolOf(this.metadata);
    const scannedAt = asInstant(at(this.metadata, 'timestamp'));
    // Grype writes no plain SBOMs, and leaves the section out of a clean scan.
    const reachable = this.listsVulnerabilities || tool === 'grype';
    const isVex = this.isVex();
    const extent = statedExtent({
      isIncomplete: isVex || this.isIncomplete || undefined,
      // Trivy writes an empty section also when it only lists the packages, which is its default for this format.
      classes: tool === 'trivy' && this.waiting.length === 0 ? [] : undefined,
      architecture: architectureIn(at(this.metadata, 'component'), this.purls),
    });
    const coverage = {
      asset: subjectAsset(this.metadata),
      scannedAt,
      reachable,
      credentials: null,
      ...extent,
    };
    const isScanned = this.waiting.length > 0 || tool === 'grype';
    const isListed = !isVex && (!reachable || this.listed.size > 0);
    const isWhole = !isScanned || LISTS_ALL.includes(tool);
    // It lists each source package as a component of its own.
    this.listed.coversSources = tool === 'cdxgen';
    return [
      { type: 'report', facts: { tool, scannedAt } },
      { type: 'asset', key: this.key, coverage },
      ...this.waiting
        .flatMap((entry) => this.findingsOf(entry, isVex))
        .map((finding): ReportEvent => ({ type: 'finding', finding })),
      ...(isListed ? [this.listed.toEvent(this.key, { isWhole, isScanned })] : []),
    ];
  }

  private addComponent(
    component: unknown,
    line: number,
    affected = packageOfComponent(component),
    isSubject = false,
  ): void {
    if (!isSubject) addListed(this.listed, component, line);
    const ref = label(at(component, 'bom-ref'));
    if (ref !== null) this.packages.set(ref, affected);
    this.purls.push(affected.purl);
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
    const vulnerability = readVulnerability(entry);
    if (!vulnerability) return this.warnings.add('Vulnerabilities skipped for having no id', line);
    const waiting = { vulnerability, owner, isResolved: isResolved(at(entry, 'analysis')), line };
    this.waiting.push(waiting);
    if (waiting.isResolved) return;
    // Each target's finding repeats all of the ids.
    const { targets, advisory } = vulnerability;
    const ids = advisory.otherIds.length + advisory.cweIds.length;
    checkLimit('assetFindings', (this.size.findings += targets.length), `line ${line}`);
    checkLimit('assetIds', (this.size.ids += targets.length * ids), `line ${line}`);
  }

  /** It comments on what some scan found, and is no list of all that there is. */
  private isVex(): boolean {
    const isAnalysed = ({ vulnerability }: Entry): boolean => vulnerability.isAnalysed;
    const namesNoPackage = ({ vulnerability, owner }: Entry): boolean =>
      vulnerability.targets.every(({ ref }) =>
        [null, NO_PACKAGE, this.subject].includes(owner ?? this.packageOf(ref)),
      );
    if (this.hasInventory) return this.waiting.some(isAnalysed) && this.waiting.every(namesNoPackage);
    return this.waiting.some((entry) => isAnalysed(entry) || namesNoPackage(entry));
  }

  private findingsOf({ vulnerability, owner, isResolved, line }: Entry, isVex: boolean): ScannerFinding[] {
    if (isResolved) return this.warnings.skip('Vulnerabilities left out as resolved', line);
    const findings = vulnerability.targets.map((target): ScannerFinding => {
      const affected = owner ?? this.packageOf(target.ref);
      if (!affected) this.warnings.add('Findings whose component is not in the document', line);
      // A statement about the product is about whichever of its packages has the flaw.
      const about = (isVex && affected === this.subject ? null : affected) ?? NO_PACKAGE;
      return { ...findingOf(this.key, vulnerability, target, about), ...(isVex && { isStatement: true }) };
    });
    const open = findings.flatMap((finding): ScannerFinding[] =>
      finding.suppression?.state === 'accepted'
        ? [{ ...finding, isCounted: true }]
        : finding.suppression
          ? []
          : [finding],
    );
    if (open.length > 0 && vulnerability.advisory.unrated)
      this.warnings.add('Findings with no rating of their own', line);
    return [
      ...asOneItem(open),
      ...asOneItem(findings.filter(({ suppression }) => suppression?.state === 'dismissed')),
    ];
  }

  private packageOf(ref: string | null): AffectedPackage | null {
    if (ref === null) return NO_PACKAGE;
    const inner = refInLink(ref);
    return this.packages.get(ref) ?? this.packages.get(inner) ?? packageOfRef(inner);
  }
}
