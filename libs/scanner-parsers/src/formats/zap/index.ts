import { xmlRootName } from '@trisage/text-streams';
import { isXmlNotJson, parserByHead } from '../../common/either-layout';
import { hasAnySign, jsonOutline } from '../../common/json-outline';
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

export const zap: ScannerFormat = {
  id: 'zap',
  name: 'ZAP XML or JSON',
  extensions: ['.xml', '.json'],
  detect: (head) =>
    isXmlNotJson(head) ? xmlRootName(head) === ROOT : hasAnySign(jsonOutline(head), JSON_SIGNS),
  parse: parserByHead((head) => (isXmlNotJson(head) ? readXmlReport : readJsonReport)),
};
