/** How many characters `classifyOutsideText` needs, unless the file ends sooner. */
export const LOOKAHEAD = 200;

const WORD = String.raw`(?:-?\d[\d.eE+-]*|true|false|null)`;
const END = String.raw`[ \t]*(?:[\r\n]|$)`;
const OBJECT_START = new RegExp(String.raw`^\{(?:${END}|\s*["}])`);
// "[INFO]", "[1/3]", "[2026-01-05 10:00]" and "[12] started" all begin log lines.
const ARRAY_START = new RegExp(
  String.raw`^\[[\s[]*(?:${END}|["{]|${WORD}\s*(?:,|$)|(?:${WORD}\s*)?\](?:${END}|\s*[,\][{]))`,
);
const FRAGMENT = new RegExp(String.raw`^(?:"[^"\r\n]*"\s*:|[\]}][\]}, \t]*(?:["{\r\n]|$))`);

/**
 * Judges text that stands outside any JSON value. A `fragment` is the inside of a document whose start
 * is missing or that closed too soon; passing over it as a log line would silently lose records.
 */
export function classifyOutsideText(text: string, afterJson: boolean): 'json' | 'fragment' | 'log' {
  if ((afterJson && text.startsWith('{')) || OBJECT_START.test(text) || ARRAY_START.test(text)) return 'json';
  return FRAGMENT.test(text) ? 'fragment' : 'log';
}
