import { Injectable } from '@nestjs/common';

/** What a server's features add to /ready. */
@Injectable()
export class Readiness {
  private readonly reporters = new Map<string, () => string>();

  report(name: string, state: () => string): void {
    this.reporters.set(name, state);
  }

  states(): Record<string, string> {
    return Object.fromEntries([...this.reporters].map(([name, state]) => [name, state()]));
  }
}
