import { asArray, asInstant, asObject, type JsonPath } from '@trisage/text-streams';
import { statedExtent } from '../../common/extent';
import { label } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import type { Extent, FindingClass, ReportEvent, ScannedAsset } from '../../types';
import { artifactAsset, endedSystem, resourceAsset, resourcePath } from './assets';
import { artifactExtent, complianceExtent, resourceExtent } from './extent';
import { TrivyResult } from './result';

/** Where the versions of `trivy k8s` list a cluster's resources. */
export const RESOURCE_LISTS: readonly unknown[] = [
  'Resources',
  'Findings',
  'Vulnerabilities',
  'Misconfigurations',
];

/** One run of Trivy: over an artifact, or over the resources of a cluster. */
export class TrivyScan {
  private readonly header = new Map<unknown, unknown>();
  private readonly targets: string[] = [];
  private readonly classes: FindingClass[][] = [];
  private isCompliance = false;
  /** A resource is listed once per scanner and image, and is covered only if all of them worked. */
  private readonly resources = new Map<string, { failed: boolean; classes: FindingClass[][] }>();
  private result: TrivyResult | null = null;
  private resultIndex: unknown;

  constructor(
    readonly key: string,
    private readonly emit: (event: ReportEvent) => void,
    private readonly warnings: Warnings,
  ) {}

  get scannedAt(): string | null {
    return asInstant(this.header.get('CreatedAt'));
  }

  read(path: JsonPath, value: unknown, line: number): void {
    const [field, index, resultField] = path;
    if (field === 'Results' && typeof resultField === 'string') {
      this.resultAt(index).read(resultField, value, line);
    } else if (field === 'Results') {
      if (value !== null) this.resultAt(index).readWhole(value, line);
    } else if (RESOURCE_LISTS.includes(field)) {
      if (value !== null) this.readResource(value, line);
    } else {
      this.header.set(field, value);
    }
  }

  /** False when this was some other JSON, such as a log record. */
  end(listsResults: boolean): boolean {
    this.endResult();
    for (const [path, { failed, classes }] of this.resources)
      this.cover(
        `${this.key}/${path}`,
        resourceAsset(this.header.get('ClusterName'), path),
        !failed,
        resourceExtent(classes),
      );

    const isArtifact =
      this.targets.length > 0 ||
      this.isCompliance ||
      this.header.has('ArtifactName') ||
      this.header.has('ArtifactType');
    // Trivy lists even a clean target, and leaves the list out when it had nothing to look at.
    if (isArtifact && !listsResults && this.classes.length === 0) {
      this.classes.push([]);
      this.emit({
        type: 'warning',
        message: 'The report has no results, so it does not show what was scanned',
      });
    }
    const extent = this.isCompliance
      ? complianceExtent(this.header)
      : artifactExtent(this.header, this.classes);
    if (isArtifact) this.cover(this.key, artifactAsset(this.header, this.targets), true, extent);
    return (
      isArtifact ||
      this.resources.size > 0 ||
      this.header.has('ClusterName') ||
      this.header.get('SchemaVersion') === 2
    );
  }

  private resultAt(index: unknown): TrivyResult {
    if (index !== this.resultIndex) this.endResult();
    this.resultIndex = index;
    return (this.result ??= this.newResult(this.key, this.header.get('Metadata')));
  }

  private endResult(): void {
    this.result?.end();
    if (this.result?.isRecognised) {
      this.targets.push(this.result.target);
      this.classes.push(this.result.classes);
    }
    this.isCompliance ||=
      this.result?.isControl === true && (this.result.isRecognised || this.header.has('ID'));
    this.result = null;
  }

  private readResource(value: unknown, line: number): void {
    const resource = asObject(value);
    const path = resource && resourcePath(resource);
    if (!resource || !path) return this.warnings.add('Resources skipped for having no name', line);

    const failed = label(resource['Error']) !== null;
    if (failed) this.warnings.add('Resources that Trivy could not scan', line);
    const known = this.resources.get(path) ?? { failed, classes: [] };
    this.resources.set(path, { ...known, failed: failed || known.failed });
    if (!resource['Results']) known.classes.push([]);
    for (const fields of asArray(resource['Results'])) {
      const result = this.newResult(`${this.key}/${path}`, resource['Metadata']);
      result.readWhole(fields, line);
      if (result.isRecognised) known.classes.push(result.classes);
    }
  }

  private newResult(assetKey: string, metadata: unknown): TrivyResult {
    const isImage = this.header.get('ArtifactType') === 'container_image';
    const imageName = isImage ? label(this.header.get('ArtifactName')) : null;
    const isKnown = this.header.has('ArtifactType') || assetKey !== this.key;
    return new TrivyResult(
      { assetKey, imageName: isKnown ? imageName : undefined, ended: endedSystem(metadata) },
      this.emit,
      this.warnings,
    );
  }

  private cover(key: string, asset: ScannedAsset, reachable: boolean, extent: Extent): void {
    this.emit({
      type: 'asset',
      key,
      coverage: { asset, scannedAt: this.scannedAt, reachable, credentials: null, ...statedExtent(extent) },
    });
  }
}
