export const [OPENING, CLOSING] = ['<think>', '</think>'];

/** Takes a model's text piece by piece, and gives what the user should see: no reasoning, no half characters. */
export class VisibleText {
  private held = '';
  private isThinking = false;
  private hasBegun = false;

  add(piece: string): string {
    let text = this.held + piece.replaceAll('\0', '');
    let visible = '';
    for (;;) {
      const tag = this.isThinking ? CLOSING : OPENING;
      const at = text.indexOf(tag);
      const end = at >= 0 ? at : text.length - unfinishedLength(text, tag);
      if (!this.isThinking) visible += text.slice(0, end);
      if (at < 0) {
        this.held = text.slice(end);
        return this.show(visible);
      }
      text = text.slice(at + tag.length);
      this.isThinking = !this.isThinking;
    }
  }

  /** What was held back in case it began a tag. */
  end(): string {
    return this.isThinking ? '' : this.show(this.held);
  }

  private show(text: string): string {
    const shown = this.hasBegun ? text : text.trimStart();
    this.hasBegun ||= shown !== '';
    return shown;
  }
}

function unfinishedLength(text: string, tag: string): number {
  for (let length = tag.length - 1; length > 0; length--)
    if (text.endsWith(tag.slice(0, length))) return length;
  return /[\uD800-\uDBFF]/.test(text.slice(-1)) ? 1 : 0;
}
