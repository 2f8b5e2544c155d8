import {
  asInstant,
  type JsonObject,
  type XmlChoice,
  type XmlElement,
  type XmlEvent,
} from '@trisage/text-streams';
import { ReportBuilder } from '../../common/report-builder';
import type { XmlReader } from '../../common/xml-reports';
import type { ReportEvent } from '../../types';
import { addDependency, coverProject } from './dependency';

const KEY = 'project';

export class AnalysisReader implements XmlReader {
  private readonly report = new ReportBuilder();
  private project: XmlElement | null = null;
  private hasFailed = false;
  private dependencies = 0;

  choose(name: string): XmlChoice {
    return name === 'dependencies' ? 'walk' : 'keep';
  }

  read({ element }: XmlEvent): ReportEvent[] {
    if (element.name === 'projectInfo') this.project = element;
    else if (element.name === 'scanInfo')
      this.hasFailed = Boolean(element.child('analysisExceptions')?.children.length);
    else if (element.name === 'dependency') {
      this.dependencies++;
      addDependency(this.report, KEY, dependencyOf(element), element.line);
    }
    return this.report.take();
  }

  end(): Iterable<ReportEvent[]> {
    const { project, hasFailed, dependencies } = this;
    const scannedAt = asInstant(project?.textOf('reportDate'));
    coverProject(this.report, KEY, { name: project?.textOf('name'), scannedAt, hasFailed, dependencies });
    return this.report.end();
  }
}

/** In the shape of the JSON report. Before version 5, each identifier had a type and a name. */
function dependencyOf(element: XmlElement): JsonObject {
  const identifiers = element.child('identifiers')?.children ?? [];
  const listed = (name: string, oldType: string): JsonObject[] =>
    identifiers
      .filter((one) => one.name === name || (one.name === 'identifier' && one.attribute('type') === oldType))
      .map((one) => ({ id: one.textOf('id', 'name'), confidence: one.attribute('confidence') }));
  const flaws = (name: string): JsonObject[] =>
    element.child('vulnerabilities')?.childrenNamed(name).map(flawOf) ?? [];
  return {
    ...textsIn(element),
    packages: listed('package', 'maven'),
    vulnerabilityIds: listed('vulnerabilityIds', 'cpe'),
    vulnerabilities: flaws('vulnerability'),
    suppressedVulnerabilities: flaws('suppressedVulnerability'),
  };
}

function flawOf(element: XmlElement): JsonObject {
  return {
    ...textsIn(element),
    source: element.attribute('source'),
    cwes: (element.child('cwes') ?? element).textsOf('cwe'),
    cvssv2: textsIn(element.child('cvssV2')),
    cvssv3: textsIn(element.child('cvssV3')),
    cvssv4: textsIn(element.child('cvssV4')),
    vulnerableSoftware: element.child('vulnerableSoftware')?.children.map((software) => ({
      software: {
        vulnerabilityIdMatched: software.attribute('vulnerabilityIdMatched'),
        versionEndExcluding: software.attribute('versionEndExcluding'),
      },
    })),
  };
}

function textsIn(element: XmlElement | null): JsonObject {
  return Object.fromEntries(element?.children.map((child) => [child.name, child.text()]) ?? []);
}
