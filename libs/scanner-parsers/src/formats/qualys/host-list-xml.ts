import { InputError, type XmlChoice, type XmlElement, type XmlEvent } from '@trisage/text-streams';
import type { XmlReader } from '../../common/xml-reports';
import type { ReportEvent } from '../../types';
import { fieldsOfElement } from './fields';
import { extentOfFilters } from './report-filters';
import { QualysScan } from './scan';

const WALKED = new Set(['REQUEST', 'RESPONSE', 'HOST_LIST', 'GLOSSARY', 'VULN_DETAILS_LIST', 'APPENDICES']);
const KEPT = new Set(['PARAM_LIST', 'HOST', 'VULN_DETAILS', 'NO_RESULTS', 'NO_VULNS', 'WARNING', 'ERROR']);

/** The state of each host after all its scans: the asset data report, and the API's list of detections. */
export class HostListXml implements XmlReader {
  private readonly scan = new QualysScan();

  choose(name: string): XmlChoice {
    if (WALKED.has(name)) return 'walk';
    return KEPT.has(name) ? 'keep' : 'skip';
  }

  read({ element }: XmlEvent): [] {
    const { name, line } = element;
    if (name === 'HOST') this.readHost(element);
    else if (name === 'PARAM_LIST') this.scan.extent = extentOfFilters(element);
    else if (name === 'VULN_DETAILS') this.scan.define(fieldsOfElement(element));
    else if (name === 'NO_RESULTS' || name === 'NO_VULNS') this.readRanges(element, name === 'NO_VULNS');
    else if (name === 'WARNING')
      this.scan.report.warnings.add('Notices from Qualys that more hosts follow in another file', line);
    else if (name === 'ERROR')
      throw new InputError('the file holds an error from Qualys, not scan results', `line ${line}`);
    return [];
  }

  end(): Iterable<ReportEvent[]> {
    return this.scan.events();
  }

  private readHost(element: XmlElement): void {
    const host = this.scan.host(fieldsOfElement(element));
    const list = element.child('VULN_INFO_LIST') ?? element.child('DETECTION_LIST');
    for (const detection of list?.children ?? []) this.scan.detect(fieldsOfElement(detection), host);
  }

  private readRanges(element: XmlElement, reachable: boolean): void {
    for (const range of element.child('IP_LIST')?.children ?? []) {
      const ends = new Set([range.text(), range.textOf('START'), range.textOf('END')].filter(Boolean));
      this.scan.listHosts([...ends].join('-'), reachable, range.line, reachable);
    }
  }
}
