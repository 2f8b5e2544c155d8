// None of these can hide or move an element. Scanners paste raw banners, and shells add lines around the XML.
const HARMLESS = new Set([
  'disallowed character.',
  'undefined entity.',
  'the string "]]>" is disallowed in char data.',
  'text data outside of root node.',
  'an XML declaration must be at the start of the document.',
  'the XML declaration must appear at the start of the document.',
  'inappropriately located doctype declaration.',
  'documents may contain only one root.',
  'malformed comment.',
]);

const CHARACTER_REFERENCE = /&#(?:\d+|x[\da-f]+);$/i;

/** Rewrites an error from saxes for the user. Null when reading can safely continue. */
export function reasonForXmlFault(
  message: string,
  textBefore: () => string,
  openElement: string | undefined,
): string | null {
  const fault = message.replace(/^\d+:\d+: /, '');
  if (HARMLESS.has(fault)) return null;
  // "&#x1b;" is harmless, but after a bare "&" the parser has swallowed every tag up to the next ";".
  if (fault === 'malformed character entity.' && CHARACTER_REFERENCE.test(textBefore())) return null;
  if (fault.includes('entity')) return 'an "&" on or before this line is not written as "&amp;"';
  if (fault.startsWith('unclosed tag')) return `the file ends inside <${openElement}> (it may be cut off)`;
  if (fault === 'unexpected end.') return 'the file ends inside a tag (it may be cut off)';
  if (fault === 'document must contain a root element.') return 'the file holds no XML';
  if (fault === 'unexpected close tag.')
    return `<${openElement}> is not closed by the tag that should close it`;
  return `the XML is malformed (${fault.slice(0, 100).replace(/\.$/, '')})`;
}
