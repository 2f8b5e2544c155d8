import { xmlRootName } from '@trisage/text-streams';
import { isXmlNotJson, parserByHead } from '../../common/either-layout';
import { matchesAnySignature, jsonOutline } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { readJsonReport } from './json';
import { readXmlReport, ROOT } from './xml';

const JSON_SIGNATURES = [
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
    isXmlNotJson(head) ? xmlRootName(head) === ROOT : matchesAnySignature(jsonOutline(head), JSON_SIGNATURES),
  parse: parserByHead((head) => (isXmlNotJson(head) ? readXmlReport : readJsonReport)),
};
