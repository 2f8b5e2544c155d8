const SIZES = [
  { items: 40, chars: 4_000 },
  { items: 20, chars: 2_000 },
  { items: 10, chars: 1_200 },
  { items: 5, chars: 800 },
  { items: 3, chars: 400 },
  { items: 2, chars: 300 },
  { items: 1, chars: 200 },
];

/** The facts marked as data, at each size from the fullest to the barest. */
export function factsBlocks(facts: object): string[] {
  return SIZES.map(({ items, chars }) => {
    const json = JSON.stringify(facts, (_key, value: unknown) => {
      if (Array.isArray(value)) return value.slice(0, items) as unknown[];
      return typeof value === 'string' ? clip(value, chars) : value;
    });
    // A feed's text must not be able to close the block, or to spell a model's own markers.
    return `<facts>\n${json.replace(/<(?![\s\d=])/g, '\\u003c')}\n</facts>`;
  });
}

/** Between words, since half a version or a link would be a false one. */
function clip(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, Math.max(0, text.lastIndexOf(' ', chars)))} …`;
}
