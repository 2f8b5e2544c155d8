import { checkLimit } from '@trisage/text-streams';
import { isIP } from 'node:net';
import type { JsonObject } from '@trisage/text-streams';
import type { ScannedAsset } from '../types';
import { label } from './texts';

export interface ImageReference {
  repository: string;
  tag: string | null;
  digest: string | null;
}

const PLACEHOLDER_HOST = /^(?:localhost(?:\.localdomain)?|\(?unknown\)?|n\/a)$/;
const DOCKER_HUB = /^(?:(?:index\.|registry-1\.)?docker\.io\/)?(?:library\/)?/;
const IMAGE_ID = /^(?:sha256:)?[\da-f]{12}(?:[\da-f]{52})?$/;
// Where pipelines mount or write whatever they scan: unrelated projects share these names.
const GENERIC_NAME =
  /^(?:[./]*|\.?\/(?:src|app|code|project|repo|scan|workspace|github\/workspace)|(?:.*\/)?(?:s?bom(?:\.\w+)*\.(?:json|xml)|image\.tar(?:\.gz)?))$/i;

export function newAsset(kind: ScannedAsset['kind'], name: string | null): ScannedAsset {
  return { kind, name, aliases: [], addresses: [], os: null, attributes: {} };
}

/** Sorts what a report calls a host, best first, into its name, aliases and addresses. */
export function hostAsset(identifiers: readonly (string | null | undefined)[]): ScannedAsset {
  const distinct = [
    ...new Set(identifiers.flatMap((text) => label(text)?.toLowerCase().replace(/\.$/, '') || [])),
  ];
  checkLimit('assetNames', distinct.length);
  const addresses = distinct.filter((text) => isIP(text));
  const [name, ...aliases] = distinct.filter((text) => !isIP(text) && !PLACEHOLDER_HOST.test(text));
  return { ...newAsset('host', name ?? addresses[0] ?? null), aliases, addresses };
}

/** Null for an image's id, which changes with every build. Docker Hub's implied prefixes are dropped. */
export function parseImageReference(reference: string): ImageReference | null {
  if (IMAGE_ID.test(reference)) return null;
  const [tagged = '', digest = null] = reference.split('@');
  // A colon before the last slash belongs to the registry's port.
  const colon = tagged.indexOf(':', tagged.lastIndexOf('/') + 1);
  const repository = (colon < 0 ? tagged : tagged.slice(0, colon)).toLowerCase().replace(DOCKER_HUB, '');
  return repository === '' ? null : { repository, tag: colon < 0 ? null : tagged.slice(colon + 1), digest };
}

/** A path or a repository's URL as a name, without credentials. Null when it is generic. */
export function projectName(path: string | null): string | null {
  const name = (path ?? '')
    .replaceAll('\\', '/')
    .replace(/:\/\/[^/]*@/, '://')
    .replace(/(?:\.git)?\/*$/, '');
  return GENERIC_NAME.test(name) ? null : name.replace(/^\.\//, '');
}

export function knownAttributes(attributes: JsonObject): Record<string, string> {
  const entries = Object.entries(attributes).map(([name, value]) => [name, label(value)] as const);
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== null));
}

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

/**
 * The names to know a host by when it was scanned as `target`. Virtual hosts share the names that their
 * address resolves to, so beside a full name that was asked for, no other full name counts.
 */
export function namesOfTarget(
  target: string | null,
  resolved: readonly (string | null)[],
): (string | null)[] {
  return isFullName(target) ? [target, ...resolved.filter((name) => !isFullName(name))] : [...resolved];
}

export function isFullName(name: string | null): name is string {
  return name !== null && name.includes('.') && !isIP(name) && !/^localhost\./i.test(name);
}
