const DOCUMENT_START = /^[ \t\uFEFF]*(?=\{\s*["}]|(?:\[\s*){1,2}\{)/gm;
const TOKEN = /"([^"\\]*(?:\\.[^"\\]*)*)"?(\s*:)?|[{}[\]]/g;
const MAX_DEPTH = 4;

/**
 * The keys in the start of a JSON file, as paths without array indexes (`runs.tool.driver`), each with its
 * first text value. Unlike a search, it is not misled by a key that is quoted or nested in another format.
 */
export function jsonOutline(head: string): ReadonlyMap<string, string> {
  const outline = new Map<string, string>();
  const starts = new RegExp(DOCUMENT_START);
  while (starts.test(head)) starts.lastIndex = outlineDocument(head, starts.lastIndex, outline);
  return outline;
}

/** Returns where the document ends. */
function outlineDocument(head: string, start: number, outline: Map<string, string>): number {
  const tokens = new RegExp(TOKEN);
  tokens.lastIndex = start;
  const keys: string[] = [];
  for (let match = tokens.exec(head); match; match = tokens.exec(head)) {
    const [token, text, colon] = match;
    if (token === '{') keys.push('');
    else if (token === '}') {
      keys.pop();
      if (keys.length === 0 && head[start] === '{') return tokens.lastIndex;
    } else if (token === ']' && keys.length === 0) return tokens.lastIndex;
    else if (text !== undefined && keys.length > 0 && keys.length <= MAX_DEPTH) {
      if (colon) keys[keys.length - 1] = text.slice(0, 50);
      const path = keys.join('.');
      if (!outline.get(path)) outline.set(path, colon ? '' : text);
    }
  }
  return head.length;
}

/** Whether the outline has all the keys of any one sign. */
export function matchesAnySignature(
  outline: ReadonlyMap<string, string>,
  signatures: readonly string[][],
): boolean {
  return signatures.some((keys) => keys.every((key) => outline.has(key)));
}
