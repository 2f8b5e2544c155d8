import type { XmlChoice, XmlEvent } from '@trisage/text-streams';
import type { XmlReader } from '../../common/xml-reports';
import type { ReportEvent } from '../../types';
import { fieldsOfElement } from './fields';
import { extentOfFilters } from './report-filters';
import { QualysScan } from './scan';
import { WebApplications } from './web-applications';

const DETECTIONS = new Set(['VULNERABILITY', 'SENSITIVE_CONTENT', 'INFORMATION_GATHERED']);
const KEPT_IN_APPENDIX = new Set(['SCAN', 'WEBAPP', 'WEB_APPLICATION']);

/** The reports of Web Application Scanning, by scan and by application. */
export class WebXml implements XmlReader {
  private readonly scan = new QualysScan();
  private readonly applications = new WebApplications(this.scan);
  private application = '';

  // The summary has counts under the detections' names, so the section decides.
  choose(name: string, parents: readonly string[]): XmlChoice {
    const parent = parents.at(-1);
    switch (parents[1] ?? name) {
      case 'RESULTS':
        return DETECTIONS.has(name) || (name === 'NAME' && parent === 'WEB_APPLICATION') ? 'keep' : 'walk';
      case 'FILTERS':
        return 'keep';
      case 'GLOSSARY':
        return name === 'QID' ? 'keep' : 'walk';
      case 'APPENDIX':
        return KEPT_IN_APPENDIX.has(name) ? 'keep' : 'walk';
      default:
        return 'skip';
    }
  }

  read({ type, element }: XmlEvent): [] {
    if (type !== 'element') return [];
    const { name } = element;
    const fields = fieldsOfElement(element, { TYPE: name });
    if (DETECTIONS.has(name)) this.applications.detect(fields, this.application);
    else if (name === 'FILTERS') this.scan.extent = extentOfFilters(element);
    else if (name === 'NAME') this.application = element.text() ?? '';
    else if (name === 'QID') this.scan.define(fields);
    else if (name === 'SCAN') this.applications.describeScan(fields);
    else this.applications.describeApplication(fields);
    return [];
  }

  end(): Iterable<ReportEvent[]> {
    return this.applications.events();
  }
}
