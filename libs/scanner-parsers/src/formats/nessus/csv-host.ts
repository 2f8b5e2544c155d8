import type { CsvRow } from '@trisage/text-streams';
import { cell } from '../../common/csv-reports';
import { NessusHost } from './host';
import type { NessusItem } from './item';

const TARGET = ['Host', 'asset.name', 'Asset Name'];
const ADDRESS = [
  'IP Address',
  'IP',
  'asset.display_ipv4_address',
  'asset.ipv4_addresses',
  'asset.display_ipv6_address',
  'asset.ipv6_addresses',
];
const FULL_NAME = ['FQDN', 'DNS Name', 'asset.display_fqdn'];
const SHORT_NAME = ['asset.host_name', 'Hostname'];
const NETBIOS_NAME = ['NetBios', 'NetBIOS Name', 'asset.netbios_name'];
export const HOST_COLUMNS = [...TARGET, ...ADDRESS, ...FULL_NAME, ...SHORT_NAME, ...NETBIOS_NAME];

// The plain export has no columns for what the XML puts in a host's tags, but these plugins print it.
const TAGS_IN_OUTPUT = new Map<string | null, readonly [string, RegExp]>([
  ['12053', ['host-fqdn', /resolves as (\S+)/]],
  ['11936', ['operating-system', /Remote operating system ?: ?(.+)/]],
  ['19506', ['policy-used', /Scan policy used ?: ?(.+)/]],
]);

/** Null for a row that names no host. */
export function hostOfRow(row: CsvRow): NessusHost | null {
  const target = cell(row, ...HOST_COLUMNS);
  if (target === null) return null;
  const host = new NessusHost(siteOf(row, target) ?? target);
  if (!host.site) host.setTag('host-ip', cell(row, ...ADDRESS));
  return host;
}

export function describeHost(host: NessusHost, row: CsvRow, item: NessusItem): void {
  host.setTag('host-fqdn', cell(row, ...FULL_NAME));
  host.setTag('hostname', cell(row, ...SHORT_NAME));
  // Tenable.sc writes `WORKGROUP\NAME`.
  host.setTag(
    'netbios-name',
    cell(row, ...NETBIOS_NAME)
      ?.split('\\')
      .at(-1) ?? null,
  );
  host.setTag('mac-address', cell(row, 'MAC Address', 'asset.display_mac_address'));
  host.setTag('operating-system', cell(row, 'OS', 'Operating System', 'asset.operating_system'));
  const [tag, pattern] = TAGS_IN_OUTPUT.get(item.pluginId) ?? [];
  host.setTag(tag, pattern?.exec(item.output ?? '')?.[1] ?? null);
  host.learnFrom(item);
}

/** As the row writes it. */
export function scanTimeOf(row: CsvRow, { pluginId, output }: NessusItem): string | null {
  const stated = pluginId === '19506' ? /Scan Start Date ?: ?(.+)/.exec(output ?? '')?.[1] : null;
  return cell(row, 'Host End', 'Last Found', 'Last Observed', 'last_seen', 'Host Start') ?? stated ?? null;
}

/** A web application scan gives the scheme as the protocol, or has a column for the page. */
function siteOf(row: CsvRow, target: string): string | null {
  if (/^https?:\/\//i.test(target)) return target;
  const scheme = cell(row, 'Protocol') ?? '';
  const port = cell(row, 'Port') ?? '0';
  if (/^https?$/i.test(scheme)) return `${scheme}://${target}${port === '0' ? '' : `:${port}`}`;
  return /^https?:\/\/[^/?#]+/i.exec(cell(row, 'URL', 'URI') ?? '')?.[0] ?? null;
}
