/** Builds a WHERE clause from optional filters. Users' values only ever travel as parameters. */
export class Conditions {
  readonly values: unknown[] = [];
  private readonly parts: string[] = [];

  get where(): string {
    return this.parts.length === 0 ? '' : `WHERE ${this.parts.map((part) => `(${part})`).join(' AND ')}`;
  }

  /** Adds nothing when the value is undefined. `sql` is given the value's placeholder. */
  given(value: unknown, sql: (placeholder: string) => string): this {
    if (value !== undefined) this.parts.push(sql(`$${this.values.push(value)}`));
    return this;
  }

  when(applies: boolean, sql: string): this {
    if (applies) this.parts.push(sql);
    return this;
  }

  /** Every word must occur in the expression, in any letter case. */
  containsWords(words: string | undefined, expression: string): this {
    for (const word of words?.split(/\s+/) ?? []) {
      // Names are stored in the C collation, which knows the case of ASCII letters only.
      this.given(word, (value) => `strpos(lower(${expression} COLLATE "default"), lower(${value})) > 0`);
    }
    return this;
  }
}
