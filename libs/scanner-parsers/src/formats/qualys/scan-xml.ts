import { InputError, type XmlChoice, type XmlElement, type XmlEvent } from '@trisage/text-streams';
import { label } from '../../common/texts';
import type { XmlReader } from '../../common/xml-reports';
import type { ReportEvent } from '../../types';
import { fieldsOfElement } from './fields';
import { QualysScan } from './scan';

/** The results of one scan. Each host is read whole, and each detection carries its own definition. */
export class ScanXml implements XmlReader {
  private readonly scan = new QualysScan();

  choose(): XmlChoice {
    return 'keep';
  }

  read({ element }: XmlEvent): [] {
    if (element.name === 'HEADER') this.readHeader(element);
    else if (element.name === 'IP') this.readHost(element);
    else if (element.name === 'ERROR')
      throw new InputError('the file holds an error from Qualys, not scan results', `line ${element.line}`);
    return [];
  }

  end(): Iterable<ReportEvent[]> {
    return this.scan.events();
  }

  private readHeader(header: XmlElement): void {
    const valueOf = (key: string): string | null =>
      header.children.find((child) => child.attribute('value') === key)?.text() ?? null;
    this.scan.launchedAt = this.scan.report.times.note(valueOf('DATE'), header.line);
    this.scan.policy = label(header.child('OPTION_PROFILE')?.textOf('OPTION_PROFILE_TITLE'));
    this.scan.noteStatus(valueOf('STATUS'), header.line);
  }

  private readHost(element: XmlElement): void {
    const address = element.attribute('value');
    const isUp = !/down|dead|not alive/i.test(element.attribute('status') ?? '');
    if (element.children.length === 0 && /[,-]/.test(address ?? ''))
      return this.scan.listHosts(address ?? '', isUp, element.line);

    const host = this.scan.host(fieldsOfElement(element, { IP: address, DNS: element.attribute('name') }));
    if (host) host.reachable = isUp;
    for (const category of element.children.flatMap((list) => list.childrenNamed('CAT'))) {
      for (const detection of category.children) {
        const fields = fieldsOfElement(detection, {
          TYPE: detection.name,
          QID: detection.attribute('number'),
          SEVERITY: detection.attribute('severity'),
          CVE: detection.attribute('cveid'),
          CATEGORY: category.attribute('value'),
          FQDN: category.attribute('fqdn'),
          PORT: category.attribute('port'),
          PROTOCOL: category.attribute('protocol'),
        });
        this.scan.define(fields, true);
        this.scan.detect(fields, host);
      }
    }
  }
}
