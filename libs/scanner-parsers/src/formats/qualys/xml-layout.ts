import type { XmlChoice, XmlEvent } from '@trisage/text-streams';
import type { ReportEvent } from '../../types';

/** Reads the XML reports that have one kind of root. */
export interface XmlLayout {
  choose(name: string, parents: readonly string[]): XmlChoice;
  read(event: XmlEvent): void;
  events(): Iterable<ReportEvent[]>;
}
