import { asArray, asInstant, asObject, type JsonPath } from '@trisage/text-streams';
import type { Oddities } from '../../common/oddities';
import { label } from '../../common/texts';
import type { ReportEvent, ScannedAsset } from '../../types';
import { artifactAsset, endedSystem, resourceAsset, resourcePath } from './assets';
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
  /** A resource is listed once per scanner and image, and is covered only if all of them worked. */
  private readonly resources = new Map<string, { failed: boolean }>();
  private result: TrivyResult | null = null;
  private resultIndex: unknown;

  constructor(
    readonly key: string,
    private readonly emit: (event: ReportEvent) => void,
    private readonly oddities: Oddities,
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
  end(): boolean {
    this.endResult();
    for (const [path, { failed }] of this.resources)
      this.cover(`${this.key}/${path}`, resourceAsset(this.header.get('ClusterName'), path), !failed);

    const isArtifact =
      this.targets.length > 0 || this.header.has('ArtifactName') || this.header.has('ArtifactType');
    if (isArtifact) this.cover(this.key, artifactAsset(this.header, this.targets), true);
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
    if (this.result?.isRecognised) this.targets.push(this.result.target);
    this.result = null;
  }

  private readResource(value: unknown, line: number): void {
    const resource = asObject(value);
    const path = resource && resourcePath(resource);
    if (!resource || !path) return this.oddities.note('Resources skipped for having no name', line);

    const failed = label(resource['Error']) !== null;
    if (failed) this.oddities.note('Resources that Trivy could not scan', line);
    this.resources.set(path, { failed: failed || this.resources.get(path)?.failed === true });
    for (const result of asArray(resource['Results']))
      this.newResult(`${this.key}/${path}`, resource['Metadata']).readWhole(result, line);
  }

  private newResult(assetKey: string, metadata: unknown): TrivyResult {
    const isImage = this.header.get('ArtifactType') === 'container_image';
    const imageName = isImage ? label(this.header.get('ArtifactName')) : null;
    const isKnown = this.header.has('ArtifactType') || assetKey !== this.key;
    return new TrivyResult(
      { assetKey, imageName: isKnown ? imageName : undefined, ended: endedSystem(metadata) },
      this.emit,
      this.oddities,
    );
  }

  private cover(key: string, asset: ScannedAsset, reachable: boolean): void {
    this.emit({
      type: 'asset',
      key,
      coverage: { asset, scannedAt: this.scannedAt, reachable, credentials: null },
    });
  }
}
