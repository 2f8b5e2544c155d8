import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Mutex } from './mutex';

/** The keys asked for while one read is under way share the next, which costs little more than reading one. */
export class Batcher<Key, Answer> {
  private readonly reads = new Mutex();
  private readonly wanted = new Set<Key>();
  private next: Promise<Answer> | null = null;

  constructor(private readonly read: (keys: Key[]) => Promise<Answer>) {}

  /** The answer of a read that begins after this call. */
  including(key: Key): Promise<Answer> {
    this.wanted.add(key);
    return (this.next ??= this.reads.run(async () => {
      await endOfTurn();
      const keys = [...this.wanted];
      this.wanted.clear();
      this.next = null;
      return this.read(keys);
    }));
  }
}
