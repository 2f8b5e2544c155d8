import { compareText } from '@trisage/collections';
import { parseCpe } from '@trisage/cve-model';
import { checkLimit } from '@trisage/text-streams';
import { fileLocation } from '../common/locations';
import { packageOfPurl } from '../common/purl';
import { label, prose } from '../common/texts';
import type { Warnings } from '../common/warnings';
import type { Component, ListedComponents, ReportEvent } from '../types';

const MAX_PURL_CHARS = 2_000;
const SYSTEM_FOLDER = /^usr\/(?:lib(?:32|64|exec)?|share)\//;
/** For any other type, a CPE is the tool's guess, and the package URL says more. */
const KNOWN_BY_CPE = ['generic', 'binary'];
const SYSTEM_TYPES = ['deb', 'rpm', 'apk', 'alpine'];
/** Of this many system packages, some were built from a source of another name. */
const SURELY_SOME_RENAMED = 10;

/** A component as a file states it. Any field may be missing or of the wrong type. */
export type StatedComponent = Partial<Record<'purl' | 'name' | 'version' | 'cpe' | 'path', unknown>> &
  Pick<Component, 'source'>;

/** Whether a path lies where distributions install their packages. */
export function isInSystemFolder(path: string | undefined): boolean {
  return SYSTEM_FOLDER.test(path ?? '');
}

/** With no package URL, this tells software from the files and folders that an SBOM lists beside it. */
export function hasVersion(version: unknown, cpe: unknown): boolean {
  return Boolean(label(version) ?? parseCpe(label(cpe) ?? '')?.version);
}

/** Gathers one asset's components, each once. */
export class ComponentList {
  /** The distribution that the file names as a whole, such as `debian-11`. */
  distro: string | null = null;
  /** Its system packages need not name their sources, since the file accounts for those in another way. */
  coversSources = false;
  private readonly byKey = new Map<string, Component>();
  private readonly skipped = new Set<string>();

  constructor(private readonly warnings?: Warnings) {}

  get size(): number {
    return this.byKey.size;
  }

  get hasSystemPackages(): boolean {
    return [...this.byKey.values()].some(isSystemComponent);
  }

  add(stated: StatedComponent, line = 1): void {
    const purl = prose(stated.purl, MAX_PURL_CHARS);
    const parsed = packageOfPurl(purl);
    const statedName = label(stated.name);
    if (purl !== null && !parsed) {
      if (statedName) this.skipped.add(statedName);
      return this.warnings?.add('Components skipped for a malformed package URL', line);
    }
    const cpe = !parsed || KNOWN_BY_CPE.includes(parsed.ecosystem) ? label(stated.cpe) : null;
    const product = cpe === null ? null : parseCpe(cpe);
    // A Go module's package URL is in lower case, and may keep the end of its name in the subpath.
    const isFuller =
      parsed?.ecosystem === 'golang' && statedName?.toLowerCase().startsWith(parsed.name.toLowerCase());
    const name = (isFuller ? statedName : parsed?.name) ?? statedName ?? label(product?.product);
    if (name === null) return;
    const path = label(stated.path);
    this.put({
      purl,
      name,
      version: label(stated.version) ?? parsed?.version ?? label(product?.version),
      ...(cpe && product && { cpe }),
      // A system package's path is only that of the package database.
      ...(path && !SYSTEM_TYPES.includes(parsed?.ecosystem ?? '') && { path: fileLocation(path) }),
      ...(stated.source && { source: stated.source }),
    });
  }

  put(component: Component): void {
    const key = component.purl ?? `${component.cpe ?? component.name} ${component.version}`;
    const held = this.byKey.get(key);
    // A copy outside the system's folders is not the distribution's, so it is the one to judge.
    if (!held || (isInSystemFolder(held.path) && !isInSystemFolder(component.path)))
      checkLimit('assetComponents', this.byKey.set(key, component).size);
  }

  /** In the order of their names, so that equal lists are equal whatever order a tool wrote them in. */
  toList(): Pick<ListedComponents, 'components' | 'skipped'> {
    const { distro } = this;
    const system = new Set([...this.byKey.values()].filter(isSystemComponent));
    const isSourceUnknown =
      !this.coversSources && system.size >= SURELY_SOME_RENAMED && ![...system].some(namesSource);
    const shared = { ...(distro && { distro }), ...(isSourceUnknown && { isSourceUnknown }) };
    const components = [...this.byKey]
      .sort((a, b) => compareText(a[1].name, b[1].name) || compareText(a[0], b[0]))
      .map(([, one]) => (system.has(one) ? { ...one, ...shared } : one));
    return { components, skipped: [...this.skipped] };
  }

  toEvent(key: string, kind: Pick<ListedComponents, 'isWhole' | 'isScanned'>): ReportEvent {
    return { type: 'components', key, list: { ...kind, ...this.toList() } };
  }
}

function isSystemComponent({ purl }: Component): boolean {
  return SYSTEM_TYPES.includes(packageOfPurl(purl)?.ecosystem ?? '');
}

function namesSource({ purl, source }: Component): boolean {
  return source !== undefined || /[?&]upstream=/.test(purl ?? '');
}

/** `debian-11`, as package URLs name a distribution. */
export function distroOf(name: unknown, version: unknown): string | null {
  const [id, release] = [label(name)?.toLowerCase(), label(version)];
  return id ? [id, release].filter(Boolean).join('-') : null;
}

/** From the parts in which Trivy gives it. */
export function sourcePackageOf(part: (name: string) => unknown): Component['source'] {
  const [name, epoch, version, release] = ['SrcName', 'SrcEpoch', 'SrcVersion', 'SrcRelease'].map((key) =>
    label(part(key)),
  );
  if (!name) return undefined;
  const whole =
    version && `${epoch && epoch !== '0' ? `${epoch}:` : ''}${version}${release ? `-${release}` : ''}`;
  return { name, version: whole ?? null };
}
