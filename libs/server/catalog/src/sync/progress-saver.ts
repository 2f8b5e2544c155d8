const SAVE_EVERY_MS = 1_000;

/** Saves at most one message a second, and always the latest, which is the step that a sync may be stuck at. */
export class ProgressSaver {
  private unsaved: string | null = null;
  private pause: NodeJS.Timeout | undefined;

  constructor(private readonly save: (message: string) => Promise<void>) {}

  note(message: string): void {
    this.unsaved = message;
    if (!this.pause) this.flush();
  }

  stop(): void {
    clearTimeout(this.pause);
  }

  private flush(): void {
    this.pause = undefined;
    if (this.unsaved === null) return;
    // Progress is a courtesy; if the database is failing, the sync's own next step says so.
    this.save(this.unsaved).catch(() => undefined);
    this.unsaved = null;
    this.pause = setTimeout(() => this.flush(), SAVE_EVERY_MS);
  }
}
