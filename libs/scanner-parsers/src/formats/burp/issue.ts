import type { XmlElement } from '@trisage/text-streams';
import { baseFinding } from '../../common/base-finding';
import { evidenceOf } from '../../common/evidence';
import { cweIdsIn } from '../../common/identifiers';
import { parseWebUrl } from '../../common/locations';
import { severityOfWord } from '../../common/ratings';
import { label, plainText, solutionText } from '../../common/texts';
import { pathLocation } from '../../common/web-sites';
import { categoryOf } from '../../detection/category';
import { withDetection } from '../../detection/detect';
import { confidenceOfWord } from '../../detection/stated';
import type { ScannerFinding, Severity, Suppression } from '../../types';

/** All issues raised by extensions share this type, so their names tell them apart. */
const EXTENSION_TYPE = 0x08000000;
const FALSE_POSITIVE: Suppression = { state: 'dismissed', statement: 'False positive in Burp Suite' };
const PRODUCT_VERSION = / v?\d+(?:\.\d+){2,}\w*/g;
/** The details of these quote cookies, headers or content as they were sent. */
const QUOTES_TRAFFIC = /cookie|session|interesting header|source code|base64/i;
const QUERY = /\?[^\s=]{0,100}=\S*/g;

/** The fields of one `issue`. */
export class BurpIssue {
  private readonly fields = new Map<string, string | null>();

  add(element: XmlElement): void {
    this.fields.set(element.name, element.text());
  }

  origin(): string | null {
    const host = this.field('host');
    return host === null ? null : ((parseWebUrl(host) ?? parseWebUrl(`http://${host}`))?.origin ?? null);
  }

  severity(): Severity | null {
    return severityOfWord(this.field('severity'));
  }

  private isFalsePositive(): boolean {
    return ['severity', 'confidence'].some((name) => /^false[ _]?positive$/i.test(this.field(name) ?? ''));
  }

  /** Null for an issue with no type and no name. */
  toFinding(assetKey: string): ScannerFinding | null {
    const check = this.check();
    if (check === null) return null;
    const name = label(this.field('name')) ?? `Burp issue ${check}`;
    const input = this.insertionPoint();
    const detail = QUOTES_TRAFFIC.test(name) ? null : plainText(this.field('issueDetail'));
    const finding = {
      ...baseFinding({
        assetKey,
        location: this.location(),
        rule: label(input ? `${check}:${input}` : check) ?? check,
        title: label(input ? `${name} (${input})` : name) ?? name,
        severity: this.severity() ?? 'info',
      }),
      description: plainText(this.field('issueBackground')),
      cweIds: cweIdsIn(this.field('vulnerabilityClassifications')?.match(/CWE-\d+/g) ?? []),
      solution: solutionText(
        plainText(this.field('remediationBackground') ?? this.field('remediationDetail')),
      ),
      evidence: evidenceOf(detail?.replace(QUERY, ''), `${name} ${input ?? ''}`),
      ...(this.isFalsePositive() && { suppression: FALSE_POSITIVE }),
    };
    // The input's name is the site's word, not the scanner's.
    const category = categoryOf({ ...finding, title: name }, {});
    return withDetection(finding, {
      category,
      unrated: this.severity() === null,
      method: 'probed',
      confidence: confidenceOfWord(this.field('confidence')),
    });
  }

  private check(): string | null {
    const type = label(this.field('type'));
    const name = label(this.field('name'))?.replace(PRODUCT_VERSION, '') ?? null;
    if (type === null || name === null) return type ?? name;
    return Number(type) >= EXTENSION_TYPE ? `${type}:${name}` : type;
  }

  private location(): string {
    const path = this.field('path') ?? this.field('location')?.split(' [')[0] ?? '';
    const url = parseWebUrl(path) ?? parseWebUrl(`http://site/${path.replace(/^\//, '')}`);
    return url ? pathLocation(url) : '/';
  }

  /** Burp's location reads `/search [q parameter]`. */
  private insertionPoint(): string | null {
    const location = this.field('location') ?? '';
    const start = location.indexOf(' [');
    return start >= 0 && location.endsWith(']') ? label(location.slice(start + 2, -1)) : null;
  }

  private field(name: string): string | null {
    return this.fields.get(name) ?? null;
  }
}
