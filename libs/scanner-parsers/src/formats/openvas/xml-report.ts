import {
  asNumber,
  InputError,
  type XmlChoice,
  type XmlElement,
  type XmlEvent,
  xmlRootName,
} from '@trisage/text-streams';
import { BufferedReport } from '../../common/buffered-report';
import type { Layout } from '../../common/either-layout';
import { label } from '../../common/texts';
import { xmlParser, type XmlReader } from '../../common/xml-reports';
import type { ReportEvent } from '../../types';
import { ExportFilter } from './export-filter';
import { OpenVasScan } from './scan';
import { readResult } from './xml-result';

const API_ROOT = /^get_(?:reports|results)_response$/;
// Many programs call their root `report`.
const OWN_MARKUP = /<(?:[go]mp>|scan_run_status>|scan_start>|nvt\s+oid=|report\s[^<>]{0,300}format_id=)/;
const KEPT_IN_REPORT = new Set(['host', 'host_start', 'host_end', 'scan_start', 'scan_run_status', 'errors']);
const LOGIN_DETAIL = /^Auth-(?:SSH|SMB|ESXi)-(Success|Failure)$/;

export const openVasXml: Layout = {
  detect(head) {
    const root = xmlRootName(head) ?? '';
    return API_ROOT.test(root) || (root === 'report' && OWN_MARKUP.test(head));
  },
  parse: xmlParser(
    'an OpenVAS report',
    (root) => (root === 'report' || API_ROOT.test(root)) && OpenVasReader,
  ),
};

class OpenVasReader implements XmlReader {
  private readonly report = new BufferedReport();
  private readonly scan = new OpenVasScan(this.report.warnings);
  private readonly finishedHosts = new Set<string>();
  private readonly filter = new ExportFilter();
  private startedAt: string | null = null;
  private unfinishedAtLine: number | null = null;
  private sawScan = false;

  choose(name: string, parents: readonly string[]): XmlChoice {
    if (name === 'report' || name === 'results') return 'walk';
    if (name === 'filters' || name === 'result_count') return 'keep';
    return name === 'result' || (parents.at(-1) === 'report' && KEPT_IN_REPORT.has(name)) ? 'keep' : 'skip';
  }

  read({ element }: XmlEvent): ReportEvent | [] {
    const { name, line } = element;
    this.sawScan ||= !['report', 'get_reports_response', 'filters'].includes(name);
    this.readFilter(element);
    if (name === 'result') return this.readFinding(element);
    if (name === 'host') this.readHost(element);
    else if (name === 'host_start' || name === 'host_end')
      this.noteTime(element.textOf('host'), element.text(), name === 'host_end', line);
    else if (name === 'errors') this.readErrors(element);
    else if (name === 'scan_start') this.startedAt = this.report.times.note(element.text(), line);
    else if (name === 'scan_run_status' && (element.text() ?? 'Done') !== 'Done')
      this.unfinishedAtLine = line;
    return [];
  }

  *end(): Iterable<ReportEvent[]> {
    if (!this.sawScan) throw new InputError('the file holds no OpenVAS scan results');
    for (const [address, host] of this.scan.hosts) {
      if (this.unfinishedAtLine === null || this.finishedHosts.has(address)) continue;
      host.reachable = false;
      this.report.warnings.add(
        'Hosts that the scan did not finish, where nothing is closed',
        this.unfinishedAtLine,
      );
    }
    const extent = this.filter.extent();
    if (extent.isIncomplete)
      this.report.warnings.add('Exports of one page or of a search, which close nothing', 1);
    const assets = this.scan.assets(this.report.times, this.startedAt, extent);
    yield* this.report.events(assets, this.scan.policy);
    yield this.scan.products(assets);
  }

  private readFilter(element: XmlElement): void {
    const { filter } = this;
    // The report's own filter comes before that of the request for it.
    if (element.name === 'filters') filter.term ||= element.textOf('term') ?? '';
    else if (element.name === 'result') filter.listed++;
    else if (element.name === 'result_count') filter.total = asNumber(element.textOf('filtered'));
    else if (element.name === 'results')
      filter.page = { start: asNumber(element.attribute('start')), max: asNumber(element.attribute('max')) };
  }

  private readErrors(element: XmlElement): void {
    for (const error of element.childrenNamed('error')) {
      const [address, rule] = [label(error.textOf('host')), label(error.child('nvt')?.attribute('oid'))];
      if (address !== null && rule !== null) this.scan.hosts.get(address)?.failedRules.add(rule);
    }
  }

  private readFinding(element: XmlElement): ReportEvent | [] {
    const finding = this.scan.read(readResult(element));
    // A report that compares two scans also lists what only the earlier one found.
    if (element.textOf('delta') !== 'gone') return finding ? { type: 'finding', finding } : [];
    return this.report.warnings.skip('Results left out as fixed', element.line);
  }

  private readHost(element: XmlElement): void {
    const key = label(element.textOf('ip'));
    if (key === null) return;
    const host = this.scan.host(key);
    this.noteTime(key, element.textOf('end', 'start'), element.textOf('end') !== null, element.line);
    for (const detail of element.childrenNamed('detail')) {
      const name = detail.textOf('name') ?? '';
      const outcome = LOGIN_DETAIL.exec(name)?.[1];
      if (outcome) this.scan.noteLogin(host, outcome === 'Success');
      else if (name === 'hostname') host.resolvedName ??= detail.textOf('value');
      // `address,name,source`. It lists the virtual hosts that have no results too.
      else if (name === 'hostname_determination')
        this.scan.noteName(host, detail.textOf('value')?.split(',')[1]);
      else if (name === 'App' || name === 'best_os_cpe') this.scan.noteProducts(host, detail.textOf('value'));
      else if (name === 'best_os_txt') host.os = label(detail.textOf('value'));
      else if (name === 'Host dead' && detail.textOf('value') !== '0') host.reachable = false;
    }
  }

  private noteTime(address: string | null, time: string | null, isEnd: boolean, line: number): void {
    const key = label(address);
    if (key === null) return;
    this.scan.host(key).times.add(this.report.times.note(time, line));
    if (isEnd && time !== null) this.finishedHosts.add(key);
  }
}
