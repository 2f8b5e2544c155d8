/** Keeps one costly value for as long as its key stays the same. A failure is not kept. */
export class Cached<T> {
  private held: { key: unknown; value: Promise<T> } | null = null;

  get(key: unknown, make: () => Promise<T>): Promise<T> {
    if (this.held && this.held.key === key) return this.held.value;
    const held = { key, value: make() };
    this.held = held;
    held.value.catch(() => {
      if (this.held === held) this.held = null;
    });
    return held.value;
  }
}
