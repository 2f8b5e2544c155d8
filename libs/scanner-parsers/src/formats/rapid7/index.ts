import { latestOf } from '@trisage/collections';
import {
  asNumber,
  checkLimit,
  type XmlChoice,
  type XmlElement,
  type XmlEvent,
  xmlRootName,
} from '@trisage/text-streams';
import { hostAsset, knownAttributes } from '../../common/assets';
import { portLocation } from '../../common/locations';
import { ReportBuilder } from '../../common/report-builder';
import { label } from '../../common/texts';
import { xmlParser, type XmlReader } from '../../common/xml-reports';
import type { ReportEvent, ScannerFormat } from '../../types';
import { type Definition, definitionOf, findingOf, instantOf, type Test, testOf } from './test';

const ROOT = 'NexposeReport';
const WALKED = [
  'scans',
  'nodes',
  'node',
  'endpoints',
  'endpoint',
  'services',
  'service',
  'tests',
  'VulnerabilityDefinitions',
];
const KEPT = ['scan', 'names', 'test', 'vulnerability'];
const FINISHED = /^(?:finished|integrat|complete)/i;
const BATCH_SIZE = 1000;

export const rapid7: ScannerFormat = {
  id: 'rapid7',
  name: 'Rapid7 Nexpose or InsightVM XML',
  extensions: ['.xml'],
  detect: (head) => xmlRootName(head) === ROOT,
  parse: xmlParser("Rapid7's XML export", (root) => root === ROOT && NexposeReader),
};

interface Scan {
  at: string | null;
  hasFinished: boolean;
}

interface Node {
  key: string;
  names: string[];
  os: string | null;
  scanIds: Set<string>;
  failedRules: Set<string>;
  isSignedIn: boolean;
}

/** The definitions come last, so the tests wait for them. */
class NexposeReader implements XmlReader {
  private readonly report = new ReportBuilder();
  private readonly scans = new Map<string, Scan>();
  /** Stands for a node whose tests name no scan. */
  private allScans?: Scan;
  private readonly definitions = new Map<string, Definition>();
  private readonly tests: { test: Test; node: Node }[] = [];
  private node: Node | null = null;
  private location = '';
  private nodes = 0;

  choose(name: string, parents: readonly string[]): XmlChoice {
    if (WALKED.includes(name)) return 'walk';
    return KEPT.includes(name) || (name === 'fingerprints' && parents.at(-1) === 'node') ? 'keep' : 'skip';
  }

  read({ type, element }: XmlEvent): ReportEvent[] {
    const { name } = element;
    if (name === 'scan') {
      const at = instantOf(element.attribute('endTime')) ?? instantOf(element.attribute('startTime'));
      const hasFinished = FINISHED.test(element.attribute('status') ?? 'finished');
      this.scans.set(element.attribute('id') ?? '', { at, hasFinished });
    } else if (name === 'vulnerability') {
      this.definitions.set(label(element.attribute('id'))?.toLowerCase() ?? '', definitionOf(element));
      checkLimit('rules', this.definitions.size);
    } else if (name === 'node' && type === 'open') {
      const key = String(this.nodes++);
      this.node = {
        key,
        names: [],
        os: null,
        scanIds: new Set(),
        failedRules: new Set(),
        isSignedIn: false,
      };
    } else if (name === 'endpoint') {
      const port = type === 'open' ? asNumber(element.attribute('port')) : null;
      this.location = portLocation(port, element.attribute('protocol'));
    } else if (this.node) this.readInNode(this.node, element);
    return [];
  }

  *end(): Iterable<ReportEvent[]> {
    // An export does not say that it was filtered by severity, but then it has nothing of the lowest.
    if (![...this.definitions.values()].some(({ advisory }) => advisory.severity === 'low'))
      this.report.markUnproven();
    for (const [index, { test, node }] of this.tests.entries()) {
      const finding = findingOf(node, test, this.definitions.get(test.id));
      const status = test.status.startsWith('exception') ? { called: 'exception in Rapid7' } : null;
      this.report.add([finding], test.line, status);
      if (index % BATCH_SIZE === 0) yield this.report.take();
    }
    yield* this.report.end();
  }

  private readInNode(node: Node, element: XmlElement): void {
    if (element.name === 'names') node.names = element.textsOf('name');
    else if (element.name === 'fingerprints') {
      const system = element.child('os');
      const parts = ['vendor', 'product', 'version'].flatMap((name) => system?.attribute(name) ?? []);
      node.os = label([...new Set(parts)].join(' '));
      // Rapid7 is certain of the system only when it has signed in.
      node.isSignedIn = asNumber(system?.attribute('certainty')) === 1;
    } else if (element.name === 'node') this.endNode(node, element);
    else if (element.name === 'test') {
      const id = label(element.attribute('id'))?.toLowerCase();
      const status = element.attribute('status') ?? '';
      const scanId = element.attribute('scan-id');
      if (scanId) node.scanIds.add(scanId);
      if (!id) this.report.warnings.add('Tests skipped for having no id', element.line);
      else if (/^(?:vulnerable|potential|exception)/.test(status))
        checkLimit('findings', this.tests.push({ test: testOf(id, status, this.location, element), node }));
      else if (status !== 'not-vulnerable' && status !== 'skipped-version') node.failedRules.add(id);
    }
  }

  private endNode({ key, names, os, scanIds, failedRules, isSignedIn }: Node, element: XmlElement): void {
    const own = [...scanIds].flatMap((id) => this.scans.get(id) ?? []);
    const { at, hasFinished } =
      own.length > 0 ? joined(own) : (this.allScans ??= joined([...this.scans.values()]));
    if (!hasFinished) this.report.warnOf('failed');
    const asset = {
      ...hostAsset([...names, element.attribute('address')]),
      os,
      attributes: knownAttributes({ mac: element.attribute('hardware-address') }),
    };
    this.report.cover(key, asset, {
      scannedAt: at,
      reachable: hasFinished && (element.attribute('status') ?? 'alive') === 'alive',
      credentials: isSignedIn ? 'used' : 'none',
      extent: { failedRules: failedRules.size > 0 ? [...failedRules] : undefined },
    });
    this.node = null;
  }
}

function joined(scans: readonly Scan[]): Scan {
  return {
    at: latestOf(scans.map(({ at }) => at)),
    hasFinished: scans.every(({ hasFinished }) => hasFinished),
  };
}
