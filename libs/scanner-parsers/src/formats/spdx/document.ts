import { asInstant, checkLimit } from '@trisage/text-streams';
import { imageAsset, knownAttributes, newAsset, projectName } from '../../common/assets';
import { parsePurl } from '../../common/purl';
import { jointToolName, label, toolName } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import { ComponentList, distroOf, hasVersion } from '../../components/component-list';
import { plainSbomEvents } from '../../components/plain-sbom';
import type { ReportEvent, ScannedAsset } from '../../types';

const NO_VALUE = /^(?:NOASSERTION|NONE|UNKNOWN)$/;
/** Trivy's wording. */
const BUILT_FROM = /^built package from: (\S+)(?: (\S+))?/;
/** Syft's wording. */
const FOUND_AT = /^acquired package info from [^:]+: ([^,]+)/;

/** A package, as every version and layout of SPDX can give it. */
export interface SpdxPackage {
  id: string | null;
  name?: unknown;
  version?: unknown;
  purl?: unknown;
  cpe?: unknown;
  purpose?: unknown;
  sourceInfo?: unknown;
  line: number;
}

/** One document. Only its end tells which package is its subject, and which are components. */
export class SpdxDocument {
  name: unknown;
  created: unknown;
  readonly tools: unknown[] = [];
  readonly describedIds = new Set<string>();
  readonly packages: SpdxPackage[] = [];

  add(spdxPackage: SpdxPackage): void {
    checkLimit('sbomEntries', this.packages.push(spdxPackage), `line ${spdxPackage.line}`);
  }

  /** `SPDXRef-DOCUMENT DESCRIBES SPDXRef-shop`, or the same the other way round. */
  relate(from: unknown, type: unknown, to: unknown): void {
    const kind = label(type)?.toUpperCase();
    const id = label(kind === 'DESCRIBES' ? to : kind === 'DESCRIBED_BY' ? from : null);
    if (id !== null) this.describedIds.add(id);
  }

  events(key: string, warnings: Warnings, isIncomplete?: true): ReportEvent[] {
    const described = this.packages.filter(({ id }) => id !== null && this.describedIds.has(id));
    // Some tools describe every package that they found.
    const subject = described.length === 1 ? described[0] : undefined;
    const list = new ComponentList(warnings);
    for (const entry of this.packages) if (entry !== subject) addTo(list, entry);
    const tools = this.tools.map((tool) => toolName(label(tool)?.replace(/^Tool:\s*/, '')));
    return plainSbomEvents(key, list, {
      asset: assetOf(subject ?? { id: null, name: this.name, line: 1 }, !subject && list.hasSystemPackages),
      tool: jointToolName(tools),
      scannedAt: asInstant(this.created),
      isIncomplete,
    });
  }
}

function stated(value: unknown): string | null {
  const text = label(value);
  return text === null || NO_VALUE.test(text) ? null : text;
}

function purposeOf({ purpose }: SpdxPackage): string {
  return label(purpose)?.toLowerCase().replace(/[-_]/g, '') ?? '';
}

function addTo(list: ComponentList, entry: SpdxPackage): void {
  const { name, purl, cpe, line } = entry;
  const [version, info] = [stated(entry.version), label(entry.sourceInfo) ?? ''];
  if (purposeOf(entry) === 'operatingsystem') list.distro = distroOf(name, version);
  const isSoftware = ['', 'library', 'framework', 'application', 'firmware'].includes(purposeOf(entry));
  if (!purl && !(isSoftware && hasVersion(version, cpe))) return;
  const [, sourceName, sourceVersion = null] = BUILT_FROM.exec(info) ?? [];
  const source = sourceName ? { name: sourceName, version: sourceVersion } : undefined;
  list.add({ name, version, purl, cpe, source, path: FOUND_AT.exec(info)?.[1] }, line);
}

function assetOf(subject: SpdxPackage, looksLikeImage: boolean): ScannedAsset {
  const [name, version, purl] = [
    stated(subject.name),
    stated(subject.version),
    parsePurl(label(subject.purl)),
  ];
  const isImage = purposeOf(subject) === 'container' || purl?.type === 'oci' || purl?.type === 'docker';
  if (!isImage && !looksLikeImage)
    return { ...newAsset('project', projectName(name)), attributes: knownAttributes({ version }) };
  const image = imageAsset([name, purl?.name], null);
  const build = knownAttributes(version?.startsWith('sha256:') ? { digest: version } : { tag: version });
  return { ...image, attributes: { ...build, ...image.attributes } };
}
