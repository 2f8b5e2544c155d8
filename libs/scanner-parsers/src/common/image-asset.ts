import type { ScannedAsset } from '../types';
import { knownAttributes, newAsset, parseImageReference, projectName } from './assets';
import { label } from './texts';

const ARCHIVE = /\.(?:tar|tar\.gz|tgz)$|^[./]/i;
// `docker:24` and `registry:5000/shop` are images, so those words are a transport only before a whole reference.
const TRANSPORT =
  /^(?:(?:docker|oci)-(?:archive|dir|daemon):|docker:\/\/|(?:docker|podman|containerd|registry):(?!\d+\/)(?=.*[:/]))/;

/** An image from what a report calls it, best first. An archive's path is the last resort. */
export function imageAsset(candidates: readonly unknown[], imageId: unknown): ScannedAsset {
  const names = candidates.flatMap((candidate) => label(candidate)?.replace(TRANSPORT, '') ?? []);
  const images = names.flatMap((name) => (ARCHIVE.test(name) ? [] : (parseImageReference(name) ?? [])));
  const [image] = images;
  const digest = images.find((other) => other.digest && other.repository === image?.repository)?.digest;
  return {
    ...newAsset('image', image?.repository ?? projectName(names.find((name) => ARCHIVE.test(name)) ?? null)),
    attributes: knownAttributes({ tag: image?.tag, digest, imageId }),
  };
}
