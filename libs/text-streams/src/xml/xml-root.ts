const COMMENT_OR_TAG = /<!--[^]*?(?:-->|$)|<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)(?=[\s/>])/g;

/** The name of the first element in the start of a file, without its namespace prefix. */
export function xmlRootName(head: string): string | null {
  for (const [, name] of head.matchAll(COMMENT_OR_TAG)) if (name) return name;
  return null;
}
