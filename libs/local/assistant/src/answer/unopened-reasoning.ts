import { CLOSING, OPENING } from './visible-text';

/**
 * Some chat templates put `<think>` in the prompt, so the model's text starts with reasoning and holds only the
 * closing tag. Nothing marks such text until that tag comes, so it can be held back only if it is expected.
 */
export class UnopenedReasoning {
  /** Null until the text shows whether it started with such reasoning. */
  isPresent: boolean | null = null;
  private held = '';
  private tail = '';

  constructor(private readonly isExpected: boolean) {}

  /** `startsAnew` says that the text that was passed on so far was reasoning. */
  add(piece: string, hasSeparateReasoning: boolean): { text: string; startsAnew?: true } {
    if (this.isPresent !== null) return { text: piece };
    const recent = this.tail + piece;
    const [opening, closing] = [recent.indexOf(OPENING), recent.indexOf(CLOSING)];
    if (closing >= 0 && (opening < 0 || closing < opening)) {
      [this.isPresent, this.held] = [true, ''];
      return { text: recent.slice(closing + CLOSING.length), startsAnew: true };
    }
    this.tail = recent.slice(-CLOSING.length);
    this.held += piece;
    if (opening >= 0 || hasSeparateReasoning) this.isPresent = false;
    return { text: this.isExpected && this.isPresent === null ? '' : this.release() };
  }

  /** After a complete answer: what was held back for a tag that never came. */
  end(): string {
    this.isPresent ??= false;
    return this.release();
  }

  private release(): string {
    const text = this.held;
    this.held = '';
    return text;
  }
}

/** The usual names of the models with such a template. */
export function usuallyReasonsUnopened(model: string): boolean {
  return /\br1\b|qwq|thinking/i.test(model);
}
