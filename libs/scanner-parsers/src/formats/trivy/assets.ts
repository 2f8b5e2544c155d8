import { asArray, asObject, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { imageAsset, knownAttributes, newAsset, projectName } from '../../common/assets';
import { repositoryAsset } from '../../common/repository';
import { label } from '../../common/texts';
import type { ScannedAsset } from '../../types';

/** The target of an operating system's packages reads `shop:1.2 (alpine 3.19.1)`. */
export function parseOsTarget(target: string): { name: string; os: string } | null {
  const [, name, os] = /^(\S*) ?\(([a-z][\w.-]* .*)\)$/i.exec(target) ?? [];
  return os === undefined ? null : { name: name ?? '', os: os.trim() };
}

/** What a scan's top-level fields and its results' targets say that it scanned. */
export function artifactAsset(
  header: ReadonlyMap<unknown, unknown>,
  targets: readonly string[],
): ScannedAsset {
  const path = resourcePath({
    Namespace: header.get('Namespace'),
    Kind: header.get('Kind'),
    Name: header.get('Name'),
  });
  if (path && header.has('Kind')) return resourceAsset(null, path);

  const metadata = asObject(header.get('Metadata')) ?? {};
  const osTarget = targets.map(parseOsTarget).find((target) => target !== null);
  const system = asObject(metadata['OS']);
  const os = label(asTexts([system?.['Family'], system?.['Name']]).join(' ')) ?? osTarget?.os ?? null;
  const name = label(header.get('ArtifactName'));
  const type = label(header.get('ArtifactType'));
  const references = [metadata['Reference'], metadata['RepoTags'], metadata['RepoDigests']].flatMap(asTexts);

  if (type === 'container_image' || (type === null && osTarget))
    return { ...imageAsset([name, ...references, osTarget?.name], metadata['ImageID']), os };
  // The SBOM of an image names that image.
  if (references.length > 0) return { ...imageAsset(references, metadata['ImageID']), os };
  return {
    ...repositoryAsset(
      metadata['RepoURL'],
      name,
      projectName(name) ?? projectName(label(metadata['RepoURL'])),
    ),
    os,
    attributes: knownAttributes({ branch: metadata['Branch'], commit: metadata['Commit'] }),
  };
}

/** Null for a system that is supported, and for a workload whose images have several. */
export function endedSystem(metadata: unknown): { family: string; release: string } | null {
  const images = asArray(metadata);
  const system = images.length === 1 ? asObject(at(images[0], 'OS')) : null;
  const family = label(system?.['Family']);
  if (family === null || system?.['EOSL'] !== true) return null;
  return { family, release: label(asTexts([family, system['Name']]).join(' ')) ?? family };
}

/** `namespace/Kind/name`; a resource of the whole cluster has no namespace. */
export function resourcePath(resource: JsonObject): string | null {
  if (label(resource['Name']) === null) return null;
  return label(asTexts([resource['Namespace'], resource['Kind'], resource['Name']]).join('/'));
}

/** The workload is the asset, not its images: two workloads may run different builds of one. */
export function resourceAsset(clusterName: unknown, path: string): ScannedAsset {
  const cluster = label(clusterName);
  return {
    ...newAsset('project', cluster ? `${cluster}/${path}` : path),
    attributes: knownAttributes({ cluster }),
  };
}
