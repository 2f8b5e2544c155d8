import { peekText, xmlRootName } from '@trisage/text-streams';
import { jsonOutline } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { readJsonReport } from './json';
import { readXmlReport, ROOT } from './xml';

const JSON_SIGNS = [
  ['@generated', 'site'],
  ['@version', 'site'],
  ['@generated', '@programName'],
  ['site.@name', 'site.alerts'],
  ['site.alerts.pluginid'],
  [`${ROOT}.site`],
  ['alerts.pluginId', 'alerts.wascid'],
];
const LAYOUT_CHARS = 65_536;

export const zap: ScannerFormat = {
  id: 'zap',
  name: 'ZAP XML or JSON',
  extensions: ['.xml', '.json'],
  detect: (head) => (isXml(head) ? xmlRootName(head) === ROOT : isJsonReport(head)),
  async *parse(source) {
    const { head, text, close } = await peekText(source, LAYOUT_CHARS);
    try {
      yield* isXml(head) ? readXmlReport(text) : readJsonReport(text);
    } finally {
      await close();
    }
  },
};

// Log lines may come first, and JSON may quote markup, so whichever starts a line first decides.
function isXml(head: string): boolean {
  return /^[ \t]*(<|\{)/m.exec(head)?.[1] === '<';
}

function isJsonReport(head: string): boolean {
  const keys = jsonOutline(head);
  return JSON_SIGNS.some((all) => all.every((key) => keys.has(key)));
}
