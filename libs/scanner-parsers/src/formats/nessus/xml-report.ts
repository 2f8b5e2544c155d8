import { latestOf } from '@trisage/collections';
import {
  InputError,
  type XmlChoice,
  type XmlElement,
  type XmlEvent,
  xmlRootName,
} from '@trisage/text-streams';
import type { Layout } from '../../common/either-layout';
import { label } from '../../common/texts';
import { Warnings } from '../../common/warnings';
import { xmlParser, type XmlReader } from '../../common/xml-reports';
import type { ReportEvent } from '../../types';
import { PluginTexts, toFinding } from './finding';
import { NessusHost } from './host';
import { readItem } from './item';
import { readVersion1Item } from './version1-item';

const ROOT = /^NessusClientData(?:_v2)?$/;

export const nessusXml: Layout = {
  detect: (head) => ROOT.test(xmlRootName(head) ?? ''),
  parse: xmlParser('a Nessus report', (root) => ROOT.test(root) && NessusReader),
};

class NessusReader implements XmlReader {
  private readonly warnings = new Warnings();
  private readonly texts = new PluginTexts();
  private host: NessusHost | null = null;
  private sawReport = false;
  private policy: string | null = null;
  private scannedAt: string | null = null;

  // Of a policy only the name is read: its preferences hold the scan's passwords.
  choose(name: string, parents: readonly string[]): XmlChoice {
    const parent = parents.at(-1);
    if (parent === 'Policy') return name === 'policyName' ? 'keep' : 'skip';
    if (parent === 'ReportHost' || name === 'ReportItem') return 'keep';
    return name === 'Policies' ? 'skip' : 'walk';
  }

  read({ type, element }: XmlEvent): ReportEvent | ReportEvent[] {
    if (element.name === 'ReportItem') return this.readFinding(element);
    if (element.name === 'ReportHost' && type === 'close') return this.endHost();
    if (element.name === 'ReportHost' && type === 'open')
      this.host = new NessusHost(element.attribute('name'));
    else if (element.name === 'policyName') this.policy ??= label(element.text());
    else if (type === 'element') this.host?.readProperty(element);
    this.sawReport ||= element.name === 'Report' || this.host !== null;
    return [];
  }

  end(): ReportEvent[][] {
    if (!this.sawReport)
      throw new InputError('the Nessus file holds no scan results (it may be only a policy)');
    const facts = { policy: this.policy, scannedAt: this.scannedAt };
    return [[{ type: 'report', facts }], this.warnings.toEvents()];
  }

  private readFinding(element: XmlElement): ReportEvent | [] {
    const item = element.child('pluginID') ? readVersion1Item(element) : readItem(element);
    const finding = this.host && toFinding(item, this.host, this.texts);
    if (!finding)
      return this.warnings.skip(`Items skipped for naming no ${this.host ? 'plugin' : 'host'}`, element.line);
    if (item.severity === null) this.warnings.add('Items with no rating', element.line);
    this.host?.learnFrom(item);
    return { type: 'finding', finding };
  }

  private endHost(): ReportEvent[] {
    if (!this.host) return [];
    const { key } = this.host;
    const [coverage, products] = [this.host.coverage(), this.host.products()];
    this.policy ??= this.host.policy;
    this.host = null;
    this.scannedAt = latestOf([this.scannedAt, coverage.scannedAt]);
    return [{ type: 'asset', key, coverage }, ...products];
  }
}
