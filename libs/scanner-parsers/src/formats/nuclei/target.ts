import { isIP } from 'node:net';
import { asNumber, asText } from '@trisage/text-streams';
import { hostAsset, newAsset } from '../../common/assets';
import { fileLocation, parseWebUrl, portLocation } from '../../common/locations';
import { label } from '../../common/texts';
import { pathLocation } from '../../common/web-sites';
import type { ScannedAsset } from '../../types';
import type { NucleiResult } from './result';

export interface Target {
  key: string;
  asset: ScannedAsset;
  location: string;
}

const WEB_PROTOCOLS: readonly unknown[] = ['http', 'headless', 'websocket', 'offline-http'];
const HOST_PROTOCOLS: readonly unknown[] = ['network', 'tcp', 'ssl', 'dns', 'whois'];
const PORTLESS_PROTOCOLS: readonly unknown[] = ['dns', 'whois'];
const AUTHORITY = /^(?:[a-z][\w+.-]*:\/\/)?(?:[^/?#]*@)?(?:\[([^\]]+)\]|([^\s:/?#]+))(?::(\d{1,5}))?/i;

/** A web template's result belongs to a site, a file template's to a project, any other to a host. */
export function targetOf(result: NucleiResult): Target {
  const { record, protocol, matchedAt } = result;
  if (protocol === 'file') {
    const location = label(fileLocation(matchedAt ?? asText(record['path']) ?? '')) ?? '';
    return { key: 'project', asset: newAsset('project', null), location };
  }
  const places = [matchedAt, asText(record['url']), asText(record['host'])].flatMap(
    // A target that Nuclei could not parse gets a slash in front.
    (place) => place?.replace(/^\/(?=http)/, '').replace(/^ws(?=s?:\/\/)/, 'http') ?? [],
  );
  if (HOST_PROTOCOLS.includes(protocol)) return hostTarget(result, places[0] ?? '');
  const candidates = WEB_PROTOCOLS.includes(protocol) ? places : places.slice(0, 1);
  const url = candidates.map(parseWebUrl).find((candidate) => candidate !== null);
  return url ? siteTarget(result, url) : hostTarget(result, places[0] ?? '');
}

function siteTarget({ tags, record }: NucleiResult, url: URL): Target {
  // These put a key under test, or a payload that differs each time, into the path.
  const pathIsInput = tags.includes('token-spray') || record['fuzzing_position'] === 'path';
  return {
    key: url.origin,
    asset: newAsset('site', label(url.origin)),
    location: pathIsInput ? '/' : pathLocation(url),
  };
}

function hostTarget({ record, protocol, tags }: NucleiResult, place: string): Target {
  const [, bracketed, plain, writtenPort] = AUTHORITY.exec(place) ?? [];
  const isAddress = isIP(place) !== 0;
  const ip = asText(record['ip']) ?? '';
  const hasPort = !PORTLESS_PROTOCOLS.includes(protocol);
  const asset = hostAsset([isAddress ? place : (bracketed ?? plain), hasPort && isIP(ip) ? ip : null]);
  const port =
    asNumber(isAddress ? null : writtenPort) ?? asNumber(record['port']) ?? (protocol === 'ssl' ? 443 : null);
  return {
    key: `host ${asset.name ?? ''}`,
    asset,
    location: hasPort ? portLocation(port, tags.includes('udp') ? 'udp' : 'tcp') : '',
  };
}
