import { InputError, readXml, type XmlChoice, xmlRootName } from '@trisage/text-streams';
import type { ReportEvent } from '../../types';
import { HostListXml } from './host-list-xml';
import { ScanXml } from './scan-xml';
import { WebXml } from './web-xml';
import type { XmlLayout } from './xml-layout';

const LAYOUTS = new Map<string, new () => XmlLayout>([
  ['SCAN', ScanXml],
  ['ASSET_DATA_REPORT', HostListXml],
  ['HOST_LIST_VM_DETECTION_OUTPUT', HostListXml],
  ['WAS_SCAN_REPORT', WebXml],
  ['WAS_WEBAPP_REPORT', WebXml],
]);
const SCAN_MARKUP = /<(?:SCAN|KEY|IP)\s+value=/;

export function isQualysXml(head: string): boolean {
  const root = xmlRootName(head) ?? '';
  return LAYOUTS.has(root) && (root !== 'SCAN' || SCAN_MARKUP.test(head));
}

export async function* readQualysXml(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  let layout: XmlLayout | undefined;
  const choose = (name: string, parents: readonly string[]): XmlChoice =>
    (layout ??= layoutOf(name)).choose(name, parents);
  for await (const events of readXml(text, { choose })) for (const event of events) layout?.read(event);
  yield* layout?.events() ?? [];
}

function layoutOf(root: string): XmlLayout {
  const Layout = LAYOUTS.get(root);
  if (!Layout) throw new InputError(`the file is not a Qualys report: its root is <${root}>`);
  return new Layout();
}
