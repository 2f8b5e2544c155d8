import { decodeText, peekText } from '@trisage/text-streams';
import { mappedCsv } from './formats/csv';
import { chooseMapping } from './formats/csv/choose';
import { detectFormat, formats, HEAD_CHARS } from './formats/registry';
import { ReportSize } from './report-size';
import type { FormatId, ParseEvent, ParseOptions, ReportEvent, ScannerFormat } from './types';
import { refusalOfUnknownFile, UnknownFormatError } from './unknown-format-error';

/**
 * Streams a report's events in batches. A fault late in the file throws after earlier batches were
 * yielded, so nothing is final until the stream ends.
 */
export async function* parseReport(
  bytes: AsyncIterable<Uint8Array>,
  options: ParseOptions = {},
): AsyncIterable<ParseEvent[]> {
  const { head, text, close } = await peekText(decodeText(bytes, options), HEAD_CHARS);
  try {
    const format = formatOf(head, options);
    if (!format) throw refusalOfUnknownFile(head, options.mappings);
    yield [{ type: 'format', format: format.id }];
    const size = new ReportSize();
    for await (const events of format.parse(size.counting(text))) {
      size.add(events);
      yield events.map(withSuppressedApart);
    }
  } finally {
    await close();
  }
}

/** The format that `parseReport` would read a file with. A built-in one comes before any mapping. */
export function formatOf(
  head: string,
  { format, mapping, mappings = [] }: ParseOptions,
): ScannerFormat | null {
  if (mapping)
    return mappedCsv({ mapping: { ...mapping, header: Object.values(mapping.columns) }, isWider: false });
  const builtIn = format === 'csv' ? null : format ? formatById(format) : detectFormat(head);
  if (builtIn) return builtIn;
  const chosen = chooseMapping(head, mappings);
  return chosen && mappedCsv(chosen);
}

/** A program that knows nothing of suppressions must not take those findings for open ones. */
function withSuppressedApart(event: ReportEvent): ParseEvent {
  return event.type === 'finding' && event.finding.suppression && !event.finding.isCounted
    ? { ...event, type: 'suppressed' }
    : event;
}

function formatById(id: FormatId): ScannerFormat {
  const format = formats.find((candidate) => candidate.id === id);
  if (!format) throw new UnknownFormatError(`there is no format named ${JSON.stringify(id)}`);
  return format;
}
