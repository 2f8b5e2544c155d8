import { latestOf } from '@trisage/collections';
import {
  InputError,
  readXml,
  type XmlChoice,
  type XmlElement,
  type XmlEvent,
  xmlRootName,
} from '@trisage/text-streams';
import { Warnings } from '../../common/warnings';
import { label } from '../../common/texts';
import type { ReportEvent } from '../../types';
import { toFinding } from './finding';
import { NessusHost } from './host';
import { readItem } from './item';
import { PluginTexts } from './plugin-texts';
import { readVersion1Item } from './version1-item';

const ROOT = /^NessusClientData(?:_v2)?$/;

export function isNessusXml(head: string): boolean {
  return ROOT.test(xmlRootName(head) ?? '');
}

export async function* readNessusXml(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const reader = new NessusReader();
  for await (const events of readXml(text, { choose })) yield events.flatMap((event) => reader.read(event));
  yield reader.end();
}

// Of a policy only the name is read: its preferences hold the scan's passwords.
function choose(name: string, parents: readonly string[]): XmlChoice {
  const parent = parents.at(-1);
  if (parent === undefined && !ROOT.test(name))
    throw new InputError(`the file is not a Nessus report: its root is <${name}>`);
  if (parent === 'Policy') return name === 'policyName' ? 'keep' : 'skip';
  if (parent === 'ReportHost' || name === 'ReportItem') return 'keep';
  return name === 'Policies' ? 'skip' : 'walk';
}

class NessusReader {
  private readonly warnings = new Warnings();
  private readonly texts = new PluginTexts();
  private host: NessusHost | null = null;
  private sawReport = false;
  private policy: string | null = null;
  private scannedAt: string | null = null;

  read({ type, element }: XmlEvent): ReportEvent | [] {
    if (element.name === 'ReportItem') return this.readFinding(element);
    if (element.name === 'ReportHost' && type === 'close') return this.endHost();
    if (element.name === 'ReportHost' && type === 'open')
      this.host = new NessusHost(element.attribute('name'));
    else if (element.name === 'policyName') this.policy ??= label(element.text());
    else if (type === 'element') this.host?.readProperty(element);
    this.sawReport ||= element.name === 'Report' || this.host !== null;
    return [];
  }

  end(): ReportEvent[] {
    if (!this.sawReport)
      throw new InputError('the Nessus file holds no scan results (it may be only a policy)');
    return [
      { type: 'report', facts: { policy: this.policy, scannedAt: this.scannedAt } },
      ...this.warnings.toEvents(),
    ];
  }

  private readFinding(element: XmlElement): ReportEvent | [] {
    const item = element.child('pluginID') ? readVersion1Item(element) : readItem(element);
    const finding = this.host && toFinding(item, this.host, this.texts);
    if (!finding) {
      this.warnings.add(`Items skipped for naming no ${this.host ? 'plugin' : 'host'}`, element.line);
      return [];
    }
    if (item.severity === null) this.warnings.add('Items with no rating', element.line);
    this.host?.learnFrom(item);
    return { type: 'finding', finding };
  }

  private endHost(): ReportEvent | [] {
    if (!this.host) return [];
    const { key } = this.host;
    const coverage = this.host.coverage();
    this.policy ??= this.host.policy;
    this.host = null;
    this.scannedAt = latestOf([this.scannedAt, coverage.scannedAt]);
    return { type: 'asset', key, coverage };
  }
}
