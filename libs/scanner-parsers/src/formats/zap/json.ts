import { asObject, asObjects, InputError, type JsonPath, readJson } from '@trisage/text-streams';
import type { ReportEvent } from '../../types';
import { ZapReport } from './report';
import { ROOT } from './xml';

export async function* readJsonReport(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const report = new ZapReport();
  let currentSite = '';
  let sawReport = false;
  for await (const items of readJson(text, { open })) {
    for (const { path, value, line, document } of items) {
      const [first = '', second = ''] = namesIn(path);
      const site = `${document} ${siteIndexes(path)}`;
      if (first === 'site' && site !== currentSite) {
        report.endSite();
        currentSite = site;
      }
      const field = (first === 'site' ? second : first).replace(/^@/, '');
      // JSON converted from the XML keeps its `alertitem` level.
      const alerts = field === 'alerts' ? asObjects(asObject(value)?.['alertitem'] ?? value) : [];
      for (const alert of alerts) report.readAlert(alert, line);
      if (first === 'site') report.readSiteField(field, value);
      else report.readReportField(field, value);
      sawReport ||= first === 'site' || field === 'generated' || alerts.some((alert) => 'pluginId' in alert);
    }
    yield report.takeEvents();
  }
  if (!sawReport) throw new InputError('the file is JSON, but not a ZAP report');
  yield report.end();
}

/** A path without its indexes, since old versions write a list of one as the element alone. */
function namesIn(path: JsonPath): string[] {
  return path.filter((step): step is string => typeof step === 'string' && step !== ROOT);
}

function open(path: JsonPath, kind: 'object' | 'array'): boolean {
  const place = namesIn(path).join('.');
  if (place === '' || place === 'site') return true;
  return kind === 'array' && (place === 'site.alerts' || place === 'alerts');
}

function siteIndexes(path: JsonPath): string {
  return path
    .slice(0, path.indexOf('site') + 2)
    .filter((step) => typeof step === 'number')
    .join();
}
