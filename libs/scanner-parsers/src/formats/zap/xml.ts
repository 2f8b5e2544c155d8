import { InputError, type JsonObject, readXml, type XmlChoice, type XmlElement } from '@trisage/text-streams';
import type { ReportEvent } from '../../types';
import { ZapReport } from './report';

export const ROOT = 'OWASPZAPReport';

export async function* readXmlReport(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const report = new ZapReport();
  for await (const events of readXml(text, { choose })) {
    for (const { type, element } of events) {
      if (type === 'element') report.readAlert(alertOf(element), element.line);
      else if (type === 'close' && element.name === 'site') report.endSite();
      else if (type === 'open' && element.name !== 'alerts') readAttributes(element, report);
    }
    yield report.takeEvents();
  }
  yield report.end();
}

function choose(name: string, parents: readonly string[]): XmlChoice {
  if (parents.length === 0 && name !== ROOT)
    throw new InputError(`the file is not a ZAP report: its root is <${name}>`);
  if (name === 'alertitem') return 'keep';
  return [ROOT, 'site', 'alerts'].includes(name) ? 'walk' : 'skip';
}

function readAttributes(element: XmlElement, report: ZapReport): void {
  for (const name of Object.keys(element.rawAttributes)) {
    if (element.name === ROOT) report.readReportField(name, element.attribute(name));
    else report.readSiteField(name, element.attribute(name));
  }
}

/** Gives an alert the shape that it has in JSON, so that both layouts yield the same finding. */
function alertOf(item: XmlElement): JsonObject {
  const instances = item.child('instances')?.children.map(fieldsOf);
  return {
    ...fieldsOf(item),
    // Versions 2.0 to 2.4 repeat `uri` in the alert itself.
    instances:
      instances ??
      (item.childrenNamed('uri').length > 1 ? item.textsOf('uri').map((uri) => ({ uri })) : null),
    tags: item.child('tags')?.children.map((tag) => tag.textOf('tag') ?? tag.text()),
  };
}

function fieldsOf(element: XmlElement): JsonObject {
  const fields = element.children.filter(({ name }) => !/^(?:request|response)/.test(name));
  return Object.fromEntries(
    fields.map((field) => [field.name, field.text() ?? field.textsOf('p').join('\n')]),
  );
}
