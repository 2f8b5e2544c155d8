import { detach } from '../detach';

/** An element read whole. Its methods return copies, which are safe to keep; its fields are views. */
export class XmlElement {
  readonly children: XmlElement[] = [];
  /** Its own text and CDATA, without its children's. */
  rawText = '';

  constructor(
    /** Without a namespace prefix. */
    readonly name: string,
    readonly rawAttributes: Readonly<Record<string, string>>,
    readonly line: number,
  ) {}

  /** Trimmed; empty is null, here and in the other methods. */
  text(): string | null {
    return kept(this.rawText);
  }

  attribute(name: string): string | null {
    return kept(this.rawAttributes[name] ?? '');
  }

  child(name: string): XmlElement | null {
    for (const child of this.children) if (child.name === name) return child;
    return null;
  }

  childrenNamed(name: string): XmlElement[] {
    return this.children.filter((child) => child.name === name);
  }

  /** The text of the first of these children that has any. */
  textOf(...names: string[]): string | null {
    for (const name of names) {
      const text = this.child(name)?.text();
      if (text) return text;
    }
    return null;
  }

  textsOf(name: string): string[] {
    return this.childrenNamed(name)
      .map((child) => child.text())
      .filter((text) => text !== null);
  }
}

function kept(text: string): string | null {
  const trimmed = text.trim();
  return trimmed === '' ? null : detach(trimmed);
}
