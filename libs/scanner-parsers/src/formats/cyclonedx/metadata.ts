import { asObjects, at } from '@trisage/text-streams';
import { imageAsset, knownAttributes, projectName } from '../../common/assets';
import { isAbsolutePath, repositoryAsset } from '../../common/repository';
import { jointToolName, label, toolName } from '../../common/texts';
import type { ScannedAsset } from '../../types';
import { propertiesOf, statedName } from './component';
import { purlQualifier } from './extent';

/** They only list the packages or write the file, and come and go around the same scanner. */
const HELPER_TOOL = /^(?:cyclonedx|syft$|cdxgen$)/;
const BRANCH_PROPERTY = /(?:^|[:._-])branch$/i;

export function subjectAsset(metadata: unknown): ScannedAsset {
  const subject = at(metadata, 'component');
  const name = statedName(subject, '/');
  const version = label(at(subject, 'version'));
  if (at(subject, 'type') !== 'container') {
    const [branch] = [subject, metadata].flatMap((owner) => propertiesOf(owner, BRANCH_PROPERTY));
    const repository = asObjects(at(subject, 'externalReferences')).find(({ type }) => type === 'vcs');
    // A repository can hold many named components, so it replaces only a checkout folder.
    const isFolder = projectName(name) !== null && isAbsolutePath(name ?? '');
    const project = repositoryAsset(isFolder ? repository?.['url'] : null, name, projectName(name));
    return { ...project, attributes: knownAttributes({ version, branch }) };
  }

  const references = propertiesOf(subject, /^aquasecurity:trivy:Repo(?:Tag|Digest)$/);
  const image = imageAsset([name, ...references], propertiesOf(subject, /^aquasecurity:trivy:ImageID$/)[0]);
  const stated = knownAttributes(version?.startsWith('sha256:') ? { digest: version } : { tag: version });
  const tag = purlQualifier(label(at(subject, 'purl')), 'tag');
  return { ...image, attributes: { ...knownAttributes({ tag }), ...stated, ...image.attributes } };
}

/** `tools` is a list until version 1.5, and then holds lists of components and services. */
export function toolOf(metadata: unknown): string | null {
  const tools = at(metadata, 'tools');
  const names = [tools, at(tools, 'components'), at(tools, 'services')]
    .flatMap(asObjects)
    .flatMap((tool) => toolName(tool['name']) ?? []);
  return jointToolName(names.filter((name) => !HELPER_TOOL.test(name))) ?? jointToolName(names);
}
