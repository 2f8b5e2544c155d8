/** Hands out turns in the order they were asked for. */
export class Mutex {
  private lastTurn: Promise<void> = Promise.resolve();

  /** Resolves with the function that ends the turn. */
  take(): Promise<() => void> {
    const previous = this.lastTurn;
    return new Promise((grant) => {
      this.lastTurn = new Promise((release) => void previous.then(() => grant(release)));
    });
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const release = await this.take();
    try {
      return await work();
    } finally {
      release();
    }
  }
}
