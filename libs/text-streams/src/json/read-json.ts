import { InputError } from '../input-error';
import { MAX_NESTING } from '../limits';
import { classifyOutsideText, LOOKAHEAD } from './outside-text';
import { TOO_DEEP, ValueScanner } from './value-scanner';

export type JsonPath = readonly (string | number)[];

export interface JsonItem {
  path: JsonPath;
  value: unknown;
  /** Where the value starts. */
  line: number;
  /** Which top-level value it belongs to, from 1. */
  document: number;
}

export interface JsonOptions {
  /** Whether to walk into the object or array at this path, rather than yield it whole. */
  open: (path: JsonPath, kind: 'object' | 'array', document: number) => boolean;
}

type Expecting = 'document' | 'value' | 'firstValue' | 'key' | 'firstKey' | 'colon' | 'separator';

const END_OF_LINE = /[\r\n]/g;
const REWALK_CHARS = 65_536;

/**
 * Streams one or more JSON objects or arrays, passing over log lines around them. Containers that `open`
 * accepts are walked into (an empty one yields nothing); all other values are yielded whole, in order.
 * A file with no object or array is refused.
 */
export async function* readJson(
  text: AsyncIterable<string>,
  options: JsonOptions,
): AsyncIterable<JsonItem[]> {
  const walker = new JsonWalker(options);
  for await (const chunk of text) {
    const items = walker.write(chunk);
    if (items.length > 0) yield items;
  }
  const items = walker.end();
  if (items.length > 0) yield items;
}

/** The grammar of the opened containers, and of the text around the documents. */
class JsonWalker {
  private readonly items: JsonItem[] = [];
  /** One step per open container: a number in an array, a name in an object. */
  private readonly path: (string | number)[] = [];
  private expecting: Expecting = 'document';
  private scanner: ValueScanner | null = null;
  private inLogLine = false;
  private undecided = '';
  private documents = 0;
  private sawLog = false;

  constructor(
    private readonly options: JsonOptions,
    private line = 1,
  ) {}

  write(chunk: string): JsonItem[] {
    this.walk(chunk, false);
    return this.items.splice(0);
  }

  end(): JsonItem[] {
    this.walk('', true);
    if (this.scanner?.kind === 'container') throw this.faultIn(this.scanner);
    if (this.scanner?.kind === 'string') throw this.cutOff('a string');
    if (this.path.length > 0) throw this.cutOff(this.inArray() ? 'an array' : 'an object');
    if (this.documents === 0)
      throw new InputError(this.sawLog ? 'the file holds no JSON' : 'the file is empty');
    return this.items.splice(0);
  }

  private walk(next: string, isLast: boolean): void {
    const chunk = this.undecided + next;
    this.undecided = '';
    for (let at = 0; at >= 0 && at < chunk.length;) {
      const character = chunk.charAt(at);
      if (this.scanner) {
        at = this.scanner.take(chunk, at);
        if (at >= 0) this.endValue(this.scanner);
      } else if (this.inLogLine) {
        at = this.passLogLine(chunk, at);
      } else if (character === ' ' || character === '\n' || character === '\r' || character === '\t') {
        if (character === '\n') this.line++;
        at++;
      } else if (this.expecting !== 'document') {
        if (this.step(character)) at++;
      } else if (character === ',' || character === '\uFEFF') {
        at++;
      } else if (chunk.length - at < LOOKAHEAD && !isLast) {
        this.undecided = chunk.slice(at);
        return;
      } else {
        this.beginOutsideText(chunk.slice(at, at + LOOKAHEAD));
      }
    }
  }

  private beginOutsideText(start: string): void {
    const kind = classifyOutsideText(start, this.documents > 0);
    if (kind === 'fragment') throw this.error('this part of the JSON is outside any object or array');
    if (kind === 'log') {
      this.inLogLine = true;
      this.sawLog = true;
    } else {
      this.documents++;
      this.expecting = 'value';
    }
  }

  private passLogLine(chunk: string, from: number): number {
    END_OF_LINE.lastIndex = from;
    const end = END_OF_LINE.exec(chunk)?.index ?? chunk.length;
    this.inLogLine = end === chunk.length;
    return end;
  }

  /** True when the character is used up; false when it starts a value to cut out. */
  private step(character: string): boolean {
    const closer = this.inArray() ? ']' : '}';
    const mayClose = ['firstValue', 'firstKey', 'separator'].includes(this.expecting);
    if (mayClose && character === closer) {
      this.path.pop();
      this.afterValue();
    } else if (this.expecting === 'separator') {
      if (character !== ',') throw this.unexpected(character, `"," or "${closer}"`);
      const step = this.path.at(-1);
      if (typeof step === 'number') this.path[this.path.length - 1] = step + 1;
      this.expecting = this.inArray() ? 'value' : 'key';
    } else if (this.expecting === 'colon') {
      if (character !== ':') throw this.unexpected(character, '":"');
      this.expecting = 'value';
    } else {
      return this.beginValue(character);
    }
    return true;
  }

  private beginValue(character: string): boolean {
    if (this.expectsKey()) {
      if (character !== '"') throw this.unexpected(character, 'a name in double quotes');
    } else if (!'"{[-0123456789tfn'.includes(character)) {
      throw this.unexpected(character, 'a value');
    } else if ((character === '{' || character === '[') && this.opens(character)) {
      if (this.path.push(character === '[' ? 0 : '') > MAX_NESTING) throw this.error(TOO_DEEP);
      this.expecting = character === '[' ? 'firstValue' : 'firstKey';
      return true;
    }
    this.scanner = new ValueScanner(character, this.line, MAX_NESTING - this.path.length);
    return false;
  }

  private opens(bracket: '{' | '['): boolean {
    return this.options.open([...this.path], bracket === '{' ? 'object' : 'array', this.documents);
  }

  private endValue(scanner: ValueScanner): void {
    let value: unknown;
    try {
      value = JSON.parse(scanner.text);
    } catch {
      throw this.faultIn(scanner);
    }
    if (this.expectsKey()) {
      this.path[this.path.length - 1] = value as string;
      this.expecting = 'colon';
    } else {
      this.items.push({ path: [...this.path], value, line: scanner.firstLine, document: this.documents });
      this.afterValue();
    }
    this.line = scanner.lastLine;
    this.scanner = null;
  }

  private afterValue(): void {
    this.expecting = this.path.length === 0 ? 'document' : 'separator';
  }

  // JSON.parse does not always say where, and its message quotes the text, which may hold a secret.
  private faultIn({ kind, text, firstLine }: ValueScanner): InputError {
    if (kind === 'word') return this.error('a value is not a number, true, false or null');
    if (kind === 'string')
      return this.error('a string lacks its closing quote, or holds a control character or a bad escape');
    const walker = new JsonWalker({ open: () => true }, firstLine);
    walker.expecting = 'value';
    try {
      for (let at = 0; at < text.length; at += REWALK_CHARS) walker.write(text.slice(at, at + REWALK_CHARS));
      walker.end();
    } catch (error) {
      if (error instanceof InputError) return error;
    }
    return this.error('the JSON is malformed');
  }

  private inArray(): boolean {
    return typeof this.path.at(-1) === 'number';
  }

  private expectsKey(): boolean {
    return this.expecting === 'key' || this.expecting === 'firstKey';
  }

  private unexpected(character: string, wanted: string): InputError {
    return this.error(`the JSON has ${JSON.stringify(character)} where ${wanted} should be`);
  }

  private cutOff(inside: string): InputError {
    return this.error(`the file ends inside ${inside} (it may be cut off)`);
  }

  private error(reason: string): InputError {
    return new InputError(reason, `line ${this.line}`);
  }
}
