import { distinct } from '@trisage/collections';
import { nameKey } from '@trisage/text-streams';
import type { AssetContext } from '@trisage/tris-scoring';
import ipaddr from 'ipaddr.js';
import type { Asset } from './asset';
import { addressesOf } from './host-names';

/** An asset must meet every condition that the rule has. A rule with none meets all assets. */
export interface OwnerRule {
  cidr: string | null;
  /** With `*` and `?`, against the whole of the name or of an alias. */
  name: string | null;
  /** The same, against any part of the operating system's name. */
  os: string | null;
  owner: string | null;
  tags: string[];
  context: AssetContext;
}

/** A lone address is a range of one. Null when the text is neither. */
export function parseCidr(text: string): string | null {
  const [address = '', bits, ...rest] = text.split('/');
  if (rest.length > 0 || !(ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address)))
    return null;
  const cidr = `${address}/${bits ?? (address.includes(':') ? 128 : 32)}`;
  return ipaddr.isValidCIDR(cidr) ? cidr : null;
}

/** The first rule that the asset meets fills in what it lacks. */
export function withOwnerRules(asset: Asset, rules: readonly OwnerRule[]): Asset {
  const rule = rules.find((candidate) => meets(asset, candidate));
  if (!rule) return asset;
  return {
    ...asset,
    owner: asset.owner ?? rule.owner,
    tags: distinct([...asset.tags, ...rule.tags]),
    context: { ...rule.context, ...asset.context },
  };
}

function meets(asset: Asset, { cidr, name, os }: OwnerRule): boolean {
  return (
    (cidr === null || addressesOf(asset).some((address) => isWithin(address, cidr))) &&
    (name === null || [asset.name, ...asset.aliases].some((known) => fitsPattern(known, name))) &&
    (os === null || (asset.os !== null && fitsPattern(asset.os, `*${os}*`)))
  );
}

function isWithin(address: string, cidr: string): boolean {
  const [parsed, range] = [ipaddr.parse(address), ipaddr.parseCIDR(cidr)];
  return parsed.kind() === range[0].kind() && parsed.match(range);
}

/** Not a regular expression, which a pattern with many stars could keep busy for hours. */
function fitsPattern(given: string, pattern: string): boolean {
  const [text, glob] = [nameKey(given), nameKey(pattern)];
  let [at, globAt, starAt, resumeAt] = [0, 0, -1, 0];
  while (at < text.length) {
    if (glob[globAt] === '*') [starAt, resumeAt] = [globAt++, at];
    else if (glob[globAt] === '?' || glob[globAt] === text[at]) [at, globAt] = [at + 1, globAt + 1];
    else if (starAt >= 0) [at, globAt] = [++resumeAt, starAt + 1];
    else return false;
  }
  return [...glob.slice(globAt)].every((character) => character === '*');
}
