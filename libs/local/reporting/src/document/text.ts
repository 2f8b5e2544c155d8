// Control codes break XML, and direction overrides would let a name reorder the text around it.
const UNPRINTABLE = /[^\P{Cc}\n]|[\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, ' ');
}

/** For the text and quoted attributes of HTML and SVG. */
export function escaped(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** On one line, and ending in an ellipsis if it was cut. */
export function clipped(text: string, most: number): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  return characters.length <= most ? characters.join('') : `${characters.slice(0, most - 1).join('')}…`;
}

export function number(value: number): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: 1 });
}

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

/** Only all is 100%, and only none is 0%. */
export function percent(share: number | null): string {
  if (share === null) return 'no data';
  const whole = Math.round(share * 100);
  if (whole === 0 && share > 0) return '<1%';
  return whole === 100 && share < 1 ? '>99%' : `${whole}%`;
}

export function day(time: string | null): string {
  return time?.slice(0, 10) ?? 'none';
}

/** "a, b and 3 more". */
export function some(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).map((item) => clipped(item, 80));
  return shown.join(', ') + (items.length > most ? ` and ${number(items.length - most)} more` : '');
}
