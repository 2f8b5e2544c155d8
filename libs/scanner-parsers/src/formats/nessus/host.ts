import { instantOfSeconds, parseTime, type XmlElement } from '@trisage/text-streams';
import { hostAsset, knownAttributes, namesOfTarget, newAsset } from '../../common/assets';
import { parseWebUrl } from '../../common/locations';
import { label, MAX_PROSE_CHARS } from '../../common/texts';
import { detectedProducts, productsIn } from '../../components/detected-products';
import type { AssetCoverage, ReportEvent, ScannedAsset } from '../../types';
import type { NessusItem } from './item';

const PING = '10180';
const SCAN_INFORMATION = '19506';
const CPE_LIST = '45590';
const PRINTER_NOT_SCANNED = '11933';
const NO_CREDENTIALS_GIVEN = '110723';
/** Local checks did not run, ran without administrator rights, or lost their session. */
const CHECKS_INCOMPLETE = ['21745', '24786', '117885'];
/** One credential was refused or too weak; another may have worked. */
const CREDENTIAL_FAILED = ['104410', '110385'];

const VERSION_1_PROPERTIES = new Map([
  ['HostName', 'target'],
  ['dns_name', 'host-fqdn'],
  ['netbios_name', 'netbios-name'],
  ['mac_addr', 'mac-address'],
  ['os_name', 'operating-system'],
  ['startTime', 'host_start'],
  ['stopTime', 'host_end'],
]);

/** What a report says about one host, gathered from its tags and from the plugins that describe the scan. */
export class NessusHost {
  private readonly tags = new Map<string, string>();
  private readonly plugins = new Set<string | null>();
  private cpeList: string | null = null;
  private fixedKey: string | null = null;
  private signedIn: boolean | null = null;
  private dead = false;

  constructor(target: string | null) {
    this.setTag('target', target);
  }

  /** Agents on different machines can report under one name, so the address is part of it. */
  get key(): string {
    return (this.fixedKey ??= [...new Set([this.tag('target'), this.tag('host-ip')])].join(' ').trim());
  }

  /** The address that a web application scan started from. */
  get site(): URL | null {
    return parseWebUrl(this.tag('target')?.slice(0, MAX_PROSE_CHARS) ?? null);
  }

  get policy(): string | null {
    return label(this.tag('policy-used'));
  }

  readProperty(element: XmlElement): void {
    if (element.name !== 'HostProperties')
      this.setTag(VERSION_1_PROPERTIES.get(element.name), element.text());
    for (const tag of element.childrenNamed('tag'))
      this.setTag(tag.attribute('name')?.toLowerCase(), tag.text());
  }

  learnFrom({ pluginId, output }: NessusItem): void {
    this.plugins.add(pluginId);
    if (pluginId === CPE_LIST) this.cpeList = output;
    if (pluginId === PING) this.dead ||= /\bis (?:considered (?:as |to be )?)?dead\b/i.test(output ?? '');
    if (pluginId !== SCAN_INFORMATION) return;
    const answer = /Credentialed checks ?: ?(yes|no)/i.exec(output ?? '')?.[1];
    if (answer) this.signedIn = answer.toLowerCase() === 'yes';
  }

  products(): ReportEvent[] {
    const tagged = [...this.tags].flatMap(([name, value]) => (name.startsWith('cpe') ? value : []));
    return detectedProducts(this.key, [...tagged, this.cpeList].flatMap(productsIn));
  }

  coverage(): AssetCoverage {
    return {
      asset: this.asset(),
      scannedAt: this.time('host_end') ?? this.time('host_start'),
      reachable: !this.dead && !this.plugins.has(PRINTER_NOT_SCANNED),
      credentials: this.credentials(),
    };
  }

  private asset(): ScannedAsset {
    const { site } = this;
    if (site) return newAsset('site', label(site.origin));
    const target = this.tag('target');
    // `host-rdns` is left out, because virtual hosts share it.
    const asset = hostAsset([
      ...namesOfTarget(target, [
        this.tag('host-fqdn'),
        target,
        this.tag('hostname'),
        this.tag('netbios-name'),
      ]),
      ...(this.tag('host-ip')?.split(/[\s,]+/) ?? []),
    ]);
    // Where Nessus is unsure, it lists one guess per line.
    const os = label((this.tag('operating-system') ?? this.tag('os'))?.split('\n')[0]);
    return { ...asset, os, attributes: knownAttributes({ mac: this.tag('mac-address')?.toLowerCase() }) };
  }

  private credentials(): AssetCoverage['credentials'] {
    const ranAny = (ids: string[]): boolean => ids.some((id) => this.plugins.has(id));
    const stated = this.tag('credentialed_scan')?.toLowerCase();
    if (ranAny(CHECKS_INCOMPLETE)) return 'failed';
    if (stated === 'true' || this.signedIn) return 'used';
    if (ranAny(CREDENTIAL_FAILED)) return 'failed';
    return stated === 'false' || this.signedIn === false || ranAny([NO_CREDENTIALS_GIVEN]) ? 'none' : null;
  }

  /** The written time is the scanner's local one, with no zone, so the timestamp is preferred. */
  private time(name: string): string | null {
    return instantOfSeconds(this.tag(`${name}_timestamp`)) ?? parseTime(this.tag(name));
  }

  private tag(name: string): string | null {
    return this.tags.get(name) ?? null;
  }

  setTag(name: string | undefined, text: string | null): void {
    // Version 1 writes line breaks as a backslash and an n.
    const value = text?.replaceAll('\\n', '\n').trim();
    if (name && value && value !== '(unknown)') this.tags.set(name, value);
  }
}
