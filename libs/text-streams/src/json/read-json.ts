import { type JsonItem, type JsonOptions, JsonWalker } from './json-walker';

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
