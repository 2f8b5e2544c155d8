import { asTexts, type JsonObject } from '@trisage/text-streams';
import { hostAsset, knownAttributes, newAsset } from '../../common/assets';
import { architectureOf } from '../../common/extent';
import { label } from '../../common/texts';
import type { ScannedAsset } from '../../types';
import { field } from './item';

const INSTANCE = /(?:^|:instance\/)(m?i-\w+)$/;
const IMAGE = /^arn:[\w-]+:ecr:([\w-]+):(\d+):repository\/(.+)\/(sha256:\w+)$/;

/** An instance is a host, and is named by its id, because a group's instances share their `Name` tag. */
export function resourceOf(
  resource: JsonObject,
): { id: string; asset: ScannedAsset; architecture?: string } | null {
  const id = label(field(resource, 'id'));
  if (id === null) return null;
  const instance = INSTANCE.exec(id)?.[1];
  if (instance) {
    const details = field(resource, 'details', 'awsEc2Instance');
    const addresses = ['ipV4Addresses', 'ipV6Addresses'].flatMap((name) => asTexts(field(details, name)));
    const attributes = knownAttributes({ nameTag: field(resource, 'tags', 'Name') });
    return { id, asset: { ...hostAsset([instance, ...addresses]), os: systemOf(details), attributes } };
  }
  const [, region, account, repository, digest] = IMAGE.exec(id) ?? [];
  if (!repository) return { id, asset: newAsset('project', id) };
  const details = field(resource, 'details', 'awsEcrContainerImage');
  const asset = {
    ...newAsset('image', label(`${account}.dkr.ecr.${region}.amazonaws.com/${repository}`)),
    os: systemOf(details),
    // `latest` moves from image to image.
    attributes: knownAttributes({
      tag: asTexts(field(details, 'imageTags')).find((tag) => tag !== 'latest'),
      digest,
    }),
  };
  return { id, asset, architecture: architectureOf(field(details, 'architecture')) };
}

/** `ubuntu 20.04` for `UBUNTU_20_04`. */
function systemOf(details: unknown): string | null {
  const platform = label(field(details, 'platform'))?.toLowerCase();
  return platform?.replace(/(?<=\d)_(?=\d)/g, '.').replaceAll('_', ' ') ?? null;
}
