import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { InputError, InputTooLargeError } from '../input-error';
import { MAX_NESTING, MAX_VALUE_CHARS } from '../limits';
import { XmlElement } from './xml-element';
import { reasonForXmlFault } from './xml-faults';

/** `walk`: ask again for each child. `keep`: read it whole. `skip`: check its syntax only. */
export type XmlChoice = 'walk' | 'keep' | 'skip';

export interface XmlOptions {
  /** Asked for the root and for each child of a walked element. Names have no namespace prefix. */
  choose: (name: string, parents: readonly string[]) => XmlChoice;
}

/** A walked element gives `open` and `close`, with its attributes only; a kept one gives `element`. */
export interface XmlEvent {
  type: 'open' | 'close' | 'element';
  element: XmlElement;
}

const LOOKBEHIND = 16;
const LONG_LINE = 200;

/** Streams XML in batches. A DOCTYPE is passed over: nothing is fetched, and its entities stay as written. */
export async function* readXml(text: AsyncIterable<string>, options: XmlOptions): AsyncIterable<XmlEvent[]> {
  const walker = new XmlWalker(options);
  for await (const chunk of text) {
    const events = walker.write(chunk);
    if (events.length > 0) yield events;
  }
  walker.end();
}

class XmlWalker {
  // Namespace handling is slow, and would refuse the exports that use a prefix without declaring it.
  private readonly parser = new SaxesParser({
    xmlns: false,
    defaultXMLVersion: '1.0',
    forceXMLVersion: true,
  });
  private events: XmlEvent[] = [];
  private readonly names: string[] = [];
  private readonly walked: XmlElement[] = [];
  private readonly kept: XmlElement[] = [];
  private skippedDepth = 0;
  private lastClosed: string | undefined;
  private chunk = '';
  private beforeChunk = '';
  private chunkStart = 0;
  private charsSinceEvent = 0;

  constructor(private readonly options: XmlOptions) {
    const addText = (text: string): void => {
      const element = this.kept[this.kept.length - 1];
      if (element) element.rawText += text;
    };
    this.parser.on('text', addText);
    this.parser.on('cdata', addText);
    this.parser.on('opentag', (tag) => this.open(tag));
    this.parser.on('closetag', () => this.close());
    this.parser.on('error', (error) => this.onParserError(error));
  }

  write(chunk: string): XmlEvent[] {
    this.chunk = chunk;
    this.parser.write(chunk);
    this.chunkStart += chunk.length;
    this.beforeChunk = (this.beforeChunk + chunk.slice(-LOOKBEHIND)).slice(-LOOKBEHIND);

    this.charsSinceEvent = this.events.length > 0 ? 0 : this.charsSinceEvent + chunk.length;
    if (this.charsSinceEvent > MAX_VALUE_CHARS)
      throw new InputTooLargeError('one XML element is too large to read', this.place());
    return this.events.splice(0);
  }

  end(): void {
    this.parser.close();
  }

  private open(tag: SaxesTagPlain): void {
    if (this.names.length === MAX_NESTING)
      throw new InputError(`the XML is nested more than ${MAX_NESTING} levels deep`, this.place());
    const name = tag.name.slice(tag.name.indexOf(':') + 1);
    const parent = this.kept[this.kept.length - 1];
    const choice = parent ? 'keep' : this.skippedDepth > 0 ? 'skip' : this.options.choose(name, this.names);
    this.names.push(name);
    if (choice === 'skip') {
      this.skippedDepth++;
      return;
    }
    const element = new XmlElement(name, tag.attributes, this.parser.line);
    if (choice === 'keep') {
      parent?.children.push(element);
      this.kept.push(element);
    } else {
      this.walked.push(element);
      this.events.push({ type: 'open', element });
    }
  }

  private close(): void {
    this.lastClosed = this.names.pop();
    if (this.skippedDepth > 0) {
      this.skippedDepth--;
      return;
    }
    const type = this.kept.length > 0 ? 'element' : 'close';
    const element = this.kept.pop() ?? this.walked.pop();
    if (element && this.kept.length === 0) this.events.push({ type, element });
  }

  private onParserError({ message }: Error): void {
    // On a wrong closing tag, saxes closes the open element first and complains afterwards.
    const element = message.endsWith('unexpected close tag.') ? this.lastClosed : this.names.at(-1);
    const reason = reasonForXmlFault(message, () => this.textBeforePosition(), element);
    if (reason !== null) throw new InputError(reason, this.place());
  }

  private textBeforePosition(): string {
    const end = this.parser.position - this.chunkStart;
    return (this.beforeChunk + this.chunk.slice(Math.max(0, end - LOOKBEHIND), end)).slice(-LOOKBEHIND);
  }

  private place(): string {
    const { line, column } = this.parser;
    // Some scanners write a whole report on one line.
    return column > LONG_LINE ? `line ${line}, column ${column}` : `line ${line}`;
  }
}
