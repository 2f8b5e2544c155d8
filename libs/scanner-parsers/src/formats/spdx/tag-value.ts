import { InputError, readLines } from '@trisage/text-streams';
import { label } from '../../common/texts';
import { Warnings } from '../../common/warnings';
import type { ReportEvent } from '../../types';
import { SpdxDocument, type SpdxPackage } from './document';

const TAGGED = /^\s*(\w{1,60}):\s*(.*)$/s;
const PACKAGE_FIELDS = new Map<string, 'version' | 'purpose' | 'sourceInfo'>([
  ['PackageVersion', 'version'],
  ['PrimaryPackagePurpose', 'purpose'],
  ['PackageSourceInfo', 'sourceInfo'],
]);

export function isTagValue(head: string): boolean {
  return /^[ \t]*SPDXVersion:[ \t]*SPDX-2/m.test(head) && !/^\s*[{[<]/.test(head);
}

export async function* readTagValue(source: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const reader = new TagValueReader();
  async function* text(): AsyncIterable<string> {
    for await (const chunk of source) {
      if (chunk !== '') reader.endsInLineBreak = /[\r\n]/.test(chunk.slice(-1));
      yield chunk;
    }
  }
  for await (const lines of readLines(text())) for (const { text, line } of lines) reader.read(text, line);
  yield reader.end();
}

class TagValueReader {
  endsInLineBreak = false;
  private readonly document = new SpdxDocument();
  private readonly ids = new Set<string | null>();
  private current: SpdxPackage | null = null;
  private isSpdx = false;
  private isInText = false;
  private hasRelationships = false;
  private last = { line: 1, isWhole: true, relatedId: null as string | null };

  read(text: string, line: number): void {
    if (this.isInText) return void (this.isInText = !text.includes('</text>'));
    if (/^\s*(?:#|$)/.test(text)) return;
    const [, tag, value = ''] = TAGGED.exec(text) ?? [];
    this.last = { line, isWhole: value !== '', relatedId: null };
    this.isInText = value.includes('<text>') && !value.includes('</text>');
    if (tag) this.readTag(tag, value.replace(/<\/?text>/g, '').trim(), line);
  }

  end(): ReportEvent[] {
    if (!this.isSpdx) throw new InputError('the file is not an SPDX document: it has no SPDXVersion');
    const { document } = this;
    const lacksSubject = document.describedIds.size === 0;
    if (this.isCutOff(lacksSubject))
      throw new InputError('the SPDX document is cut off', `line ${this.last.line}`);
    const warnings = new Warnings();
    if (lacksSubject) warnings.add('Documents that do not say what they describe, and so close nothing', 1);
    return [...document.events('1', warnings, lacksSubject || undefined), ...warnings.toEvents()];
  }

  /** The layout has no closing mark, but tools write what the document describes last. */
  private isCutOff(lacksSubject: boolean): boolean {
    const { document, last, ids } = this;
    if (this.isInText || !last.isWhole || this.current?.id === null) return true;
    if ([...document.describedIds].some((id) => !ids.has(id))) return true;
    const lacksLineEnd = !this.endsInLineBreak;
    if (lacksLineEnd && last.relatedId !== null && !ids.has(last.relatedId)) return true;
    if (lacksLineEnd && this.current && /^pkg:[^@]*@?$|^p(?:kg?)?$/.test(label(this.current.purl) ?? ''))
      return true;
    // Early versions of Syft named no subject at all.
    const hasRoot = document.packages.some(({ id }) => id?.startsWith('SPDXRef-DocumentRoot'));
    const isEarlySyft = !hasRoot && document.tools.some((tool) => /syft-0\./.test(label(tool) ?? ''));
    return lacksSubject && (lacksLineEnd || hasRoot || (this.hasRelationships && !isEarlySyft));
  }

  private readTag(tag: string, value: string, line: number): void {
    const { document, current } = this;
    const field = PACKAGE_FIELDS.get(tag);
    if (field && current) current[field] = value;
    else if (tag === 'SPDXVersion') this.isSpdx = true;
    else if (tag === 'DocumentName') document.name = value;
    else if (tag === 'Created') document.created = value;
    else if (tag === 'Creator' && value.startsWith('Tool:')) document.tools.push(value);
    else if (tag === 'PackageName') document.add((this.current = { id: null, name: value, line }));
    else if (tag === 'FileName') this.current = null;
    else if (tag === 'SPDXID') {
      this.ids.add(label(value));
      if (current) current.id ??= label(value);
    } else if (tag === 'ExternalRef' && current) {
      const [, type = '', locator] = value.split(/\s+/, 3);
      this.last.isWhole = locator !== undefined;
      if (type === 'purl') current.purl ??= locator;
      else if (type.startsWith('cpe2')) current.cpe ??= locator;
    } else if (tag === 'Relationship') {
      const [from, type, to] = value.split(/\s+/, 3);
      this.hasRelationships = true;
      this.last = { line, isWhole: to !== undefined, relatedId: to?.startsWith('S') ? label(to) : null };
      document.relate(from, type, to);
    }
  }
}
