import {
  instantOfSeconds,
  type XmlChoice,
  type XmlElement,
  type XmlEvent,
  xmlRootName,
} from '@trisage/text-streams';
import { Warnings } from '../../common/warnings';
import { xmlParser, type XmlReader } from '../../common/xml-reports';
import { detectedProducts } from '../../components/detected-products';
import type { ReportEvent, ScannerFormat } from '../../types';
import { findingsOf } from './findings';
import { type NmapHost, productsOn, readHost } from './host';
import { NmapRequest } from './request';
import { lookupFailed } from './vulners';

const ROOT = 'nmaprun';
/** More silent addresses than this are a sweep, even when the targets came from a file. */
const MAX_LISTED_DOWN = 64;

export const nmap: ScannerFormat = {
  id: 'nmap',
  name: 'Nmap XML',
  extensions: ['.xml'],
  // Masscan borrows the root.
  detect: (head) => xmlRootName(head) === ROOT && !/<nmaprun\s+scanner=["']masscan/.test(head),
  parse: xmlParser('an Nmap report', (root) => root === ROOT && NmapReader),
};

class NmapReader implements XmlReader {
  private readonly warnings = new Warnings();
  private readonly request = new NmapRequest();
  private readonly silent: ReportEvent[] = [];
  private scannedAt: string | null = null;

  choose(name: string): XmlChoice {
    return ['scaninfo', 'host', 'runstats'].includes(name) ? 'keep' : 'skip';
  }

  read({ type, element }: XmlEvent): ReportEvent[] {
    if (type === 'close') return [];
    if (element.name === 'host') return this.readHost(element);
    if (element.name === 'scaninfo') this.request.readPorts(element);
    if (element.name === ROOT) {
      this.request.readCommand(element.attribute('args') ?? '');
      this.scannedAt = instantOfSeconds(element.attribute('start'));
    }
    const finished = element.child('finished');
    this.scannedAt = instantOfSeconds(finished?.attribute('time')) ?? this.scannedAt;
    return finished?.attribute('exit') === 'error'
      ? [{ type: 'warning', message: 'Nmap stopped with an error, so some hosts may be missing' }]
      : [];
  }

  end(): ReportEvent[][] {
    const isSweep = this.request.hasRanges() || this.silent.length > MAX_LISTED_DOWN;
    const facts = { policy: this.request.policy(), scannedAt: this.scannedAt };
    return [isSweep ? [] : this.silent, [{ type: 'report', facts }], this.warnings.toEvents()];
  }

  private readHost(element: XmlElement): ReportEvent[] {
    const host = readHost(element);
    if (!host) return this.warnings.skip('Hosts skipped for having no name or address', element.line);
    if (lookupFailed(element)) {
      this.warnings.add('Hosts taken as not reached, because the vulners script failed', element.line);
      host.coverage.reachable = false;
    }
    const asset: ReportEvent = { type: 'asset', key: host.key, coverage: host.coverage };
    const findings = findingsOf(element, host.key, this.warnings);
    if (host.answered || findings.length > 0 || this.wasAskedFor(host))
      return [
        asset,
        ...findings.map((finding): ReportEvent => ({ type: 'finding', finding })),
        ...detectedProducts(host.key, productsOn(element)),
      ];
    if (this.silent.length <= MAX_LISTED_DOWN) this.silent.push(asset);
    return [];
  }

  private wasAskedFor({ namedByUser, coverage }: NmapHost): boolean {
    return namedByUser || coverage.asset.addresses.some((address) => this.request.names(address));
  }
}
