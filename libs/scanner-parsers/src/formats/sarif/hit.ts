import { asObject, asText, at } from '@trisage/text-streams';
import { shortHash, stableText } from '../../common/hits';
import type { Hit } from '../../types';
import type { FileReference } from './paths';

export interface Place {
  file: FileReference | null;
  artifactIndex: number | null;
  line: number | null;
  startColumn: number | null;
  endColumn: number | null;
  /** The start of the snippet. It may hold a secret, and must not reach a finding. */
  code: string | null;
  logicalName: string | null;
}

/** They say who wrote the code and when, or which line it is on. */
const UNSTABLE_KEY = /^(?:commit|author|e-?mail|date|time(?:stamp)?\b|(?:start|end)?_?line(?:_?number)?\b)/i;
/** These fingerprints are designed to survive edits, unlike some that tools write beside them. */
const PREFERRED_KEYS = ['identity', 'primaryLocationLineHash'];
const PLACEHOLDER = /^(?:requires login|n\/a|none|null|unknown|redacted|[0-]+)$/i;

/** A hash of the tool's own fingerprints. */
export function fingerprintOf(result: unknown, { file, line }: Place): string | undefined {
  const isPosition = (value: string): boolean =>
    file !== null && value.includes(file.uri) && value.endsWith(`:${line}`);
  const [whole = [], partial = []] = ['fingerprints', 'partialFingerprints'].map((field) =>
    Object.entries(asObject(at(result, field)) ?? {}).flatMap(([key, stated]) => {
      const value = asText(at(stated, 'value') ?? stated);
      return value === null || UNSTABLE_KEY.test(key) || PLACEHOLDER.test(value) || isPosition(value)
        ? []
        : [{ key, value }];
    }),
  );
  const preferred = [...whole, ...partial].find(({ key }) => PREFERRED_KEYS.includes(key));
  const chosen = preferred ? [preferred] : whole.length > 0 ? whole : partial;
  return chosen.length > 0
    ? shortHash(
        chosen
          .map(({ value }) => value)
          .sort()
          .join('\n'),
      )
    : undefined;
}

/** `quoted` is null where the message or the code may hold a secret, of which not even a hash is made. */
export function hitOf(
  place: Place,
  fingerprint: string | undefined,
  quoted: { message: string | null } | null,
  isPathAbsolute: true | undefined,
): Hit {
  const code = quoted && place.code;
  const shape = quoted
    ? [place.startColumn, place.endColumn, stableText(quoted.message)]
    : [place.startColumn];
  return {
    line: place.line,
    ...(fingerprint && { fingerprint }),
    ...(code && code !== 'requireslogin' && { snippet: shortHash(code) }),
    shape: shortHash(shape.join(' ')),
    ...(isPathAbsolute && { isPathAbsolute }),
  };
}
