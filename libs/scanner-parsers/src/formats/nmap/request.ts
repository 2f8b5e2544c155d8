import { createHash } from 'node:crypto';
import type { XmlElement } from '@trisage/text-streams';

const SCRIPT_OPTION =
  /(?:^|\s)--?script[= ]\s*(?:"([^"]*)"|'([^']*)'|([^\s"']\S*(?: (?:and|or|not) (?:not )?\S+)*))/g;
const DEFAULT_SCRIPTS = /^-(?:A|s[A-Z]*C[A-Z]*)$/;
const VERSION_DETECTION = /^-(?:A|s[A-Z]*V[A-Z]*)$/;
const ADDRESS_RANGE = /^(?:[\w.:-]*[.:][\w.:-]*\/(?!32$|128$)\d{1,3}|(?=.*[*,-])[\d*,-]+(?:\.[\d*,-]+){3})$/;
const MAX_PART_CHARS = 100;

/** What a run was asked to do. The command itself is not kept: script arguments can hold passwords. */
export class NmapRequest {
  private command = '';
  private words = new Set<string>();
  private readonly ports = new Set<string>();

  readCommand(command: string): void {
    this.command = command;
    this.words = new Set(command.split(/\s+/));
  }

  readPorts(scanInfo: XmlElement): void {
    this.ports.add(`${scanInfo.attribute('protocol') ?? 'tcp'}:${scanInfo.attribute('services') ?? ''}`);
  }

  names(address: string): boolean {
    return this.words.has(address);
  }

  hasRanges(): boolean {
    return this.words.has('-iR') || this.has(ADDRESS_RANGE);
  }

  /** Equal for two runs only when each could have found what the other did. */
  policy(): string {
    const minimumScore = /\bmincvss=(\d+(?:\.\d+)?)/.exec(this.command)?.[1];
    return [
      `scripts ${shortened(this.scripts())}`,
      `ports ${shortened([...this.ports])}`,
      // Without version detection, `vulners` has nothing to look up.
      ...(this.has(VERSION_DETECTION) ? ['versions'] : []),
      ...(Number(minimumScore) > 0 ? [`CVSS from ${Number(minimumScore)}`] : []),
    ].join('; ');
  }

  private scripts(): string[] {
    const named = [...this.command.matchAll(SCRIPT_OPTION)]
      .flatMap(([, double, single, bare]) => (double ?? single ?? bare ?? '').split(','))
      .flatMap(
        (path) =>
          path
            .trim()
            .split(/[\\/]/)
            .filter(Boolean)
            .at(-1)
            ?.replace(/\.nse$/, '') ?? [],
      );
    return this.has(DEFAULT_SCRIPTS) ? [...named, 'default'] : named;
  }

  private has(pattern: RegExp): boolean {
    return [...this.words].some((word) => word.length <= MAX_PART_CHARS && pattern.test(word));
  }
}

function shortened(parts: readonly string[]): string {
  const text = [...new Set(parts)].sort().join(' ') || 'none';
  if (text.length <= MAX_PART_CHARS) return text;
  return `${text.slice(0, 20)}… #${createHash('sha256').update(text).digest('hex').slice(0, 12)}`;
}
