import { parse } from 'acorn';
import { simple } from 'acorn-walk';

/**
 * Node 20 gives every object that is made as `{ ...old, added }` a hidden class of its own. That takes ten times as
 * long to make, and slows all code that reads it. A first member that changes nothing avoids it.
 */
export function withQuickSpreads(code) {
  const starts = [];
  simple(parse(code, { ecmaVersion: 'latest', allowHashBang: true }), {
    ObjectExpression({ start, properties }) {
      if (properties.length > 1 && properties[0].type === 'SpreadElement') starts.push(start + 1);
    },
  });
  starts.sort((a, b) => a - b);
  return [0, ...starts].map((from, at) => code.slice(from, starts[at])).join(' __proto__: Object.prototype,');
}
