/** Copies text. V8 makes a substring a view, so keeping one would keep the whole chunk it was cut from. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}
