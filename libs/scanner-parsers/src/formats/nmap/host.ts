import { asNumber, instantOfSeconds, type XmlElement } from '@trisage/text-streams';
import { hostAsset, knownAttributes } from '../../common/assets';
import { portLocation } from '../../common/locations';
import { label } from '../../common/texts';
import type { StatedComponent } from '../../components/component-list';
import type { AssetCoverage } from '../../types';

export interface NmapHost {
  key: string;
  coverage: AssetCoverage;
  /** Whether anything is at the address. A host can answer and still time out. */
  answered: boolean;
  namedByUser: boolean;
}

/** Null for a host with no name and no address. */
export function readHost(host: XmlElement): NmapHost | null {
  const addresses = host.childrenNamed('address');
  const mac = addresses.find((address) => address.attribute('addrtype') === 'mac');
  const names = host.child('hostnames')?.childrenNamed('hostname') ?? [];
  const typed = names.filter((name) => name.attribute('type') === 'user');
  // Virtual hosts share one reverse name, so it counts only when the user typed none.
  const asset = hostAsset([
    ...(typed.length > 0 ? typed : names).map((name) => name.attribute('name')),
    ...addresses.filter((address) => address !== mac).map((address) => address.attribute('addr')),
  ]);
  if (asset.name === null) return null;
  const answered = hasAnswered(host);
  const skipped = untestedPlaces(host);
  return {
    key: [...new Set([asset.name, ...asset.addresses])].join(' '),
    answered,
    namedByUser: typed.length > 0,
    coverage: {
      asset: {
        ...asset,
        os: label(host.child('os')?.child('osmatch')?.attribute('name')),
        attributes: knownAttributes({ mac: mac?.attribute('addr')?.toLowerCase() }),
      },
      scannedAt: instantOfSeconds(host.attribute('endtime')) ?? instantOfSeconds(host.attribute('starttime')),
      reachable: answered && host.attribute('timedout') !== 'true',
      credentials: null,
      ...(skipped.length > 0 && { extent: { skipped } }),
    },
  };
}

/** A port that gave no reply, or whose script broke or could not tell, may still have its flaws. */
function untestedPlaces(host: XmlElement): string[] {
  const places = [...(host.child('ports')?.childrenNamed('port') ?? []), ...host.childrenNamed('hostscript')];
  const isUntested = (place: XmlElement): boolean =>
    /filtered/.test(place.child('state')?.attribute('state') ?? '') ||
    place
      .childrenNamed('script')
      .some((script) => /^ERROR|LIKELY VULNERABLE/.test(script.attribute('output') ?? ''));
  return places
    .filter(isUntested)
    .map((place) => portLocation(asNumber(place.attribute('portid')), place.attribute('protocol')));
}

function hasAnswered(host: XmlElement): boolean {
  const status = host.child('status');
  if ((status?.attribute('state') ?? 'up') !== 'up') return false;
  if (status?.attribute('reason') !== 'user-set') return true;
  // `-Pn` calls every address up, so only a port's reply shows that a host is there.
  return (host.child('ports')?.children ?? []).some((port) =>
    /^(?:open|closed|unfiltered)$/.test((port.child('state') ?? port).attribute('state') ?? ''),
  );
}

/** The products behind its ports. */
export function productsOn(host: XmlElement): StatedComponent[] {
  return (host.child('ports')?.childrenNamed('port') ?? []).flatMap((port) =>
    (port.child('service')?.textsOf('cpe') ?? []).flatMap((cpe) => (cpe ? { cpe } : [])),
  );
}
