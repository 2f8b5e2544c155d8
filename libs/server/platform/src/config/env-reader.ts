import { isIP } from 'node:net';

export type Env = Readonly<Record<string, string | undefined>>;

const SWITCH_VALUES = new Map([
  ...['1', 'true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['0', 'false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** Reads typed values and collects what is wrong with them, so that one start reports every mistake. */
export class EnvReader {
  readonly problems: string[] = [];

  constructor(private readonly env: Env) {}

  text(name: string): string | null {
    return this.env[name]?.trim() || null;
  }

  integer(name: string, fallback: number, min: number, max: number): number {
    const text = this.text(name);
    if (text === null) return fallback;
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    this.problems.push(`${name} must be a whole number from ${min} to ${max}, not "${text}".`);
    return fallback;
  }

  switch(name: string): boolean {
    const text = this.text(name) ?? '0';
    const value = SWITCH_VALUES.get(text.toLowerCase());
    if (value === undefined) this.problems.push(`${name} must be 1 or 0, not "${text}".`);
    return value ?? false;
  }

  choice<T extends string>(name: string, choices: readonly T[], fallback: T): T {
    const text = this.text(name) ?? fallback;
    const value = choices.find((choice) => choice === text.toLowerCase());
    if (!value) this.problems.push(`${name} must be one of ${choices.join(', ')}, not "${text}".`);
    return value ?? fallback;
  }

  /** Separated by commas or spaces, and in lower case. */
  list(name: string): string[] {
    return (
      this.text(name)
        ?.toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean) ?? []
    );
  }

  networks(name: string): string[] {
    const networks = this.list(name);
    for (const network of networks) {
      const [, address = '', bits = '1'] = /^([^/]+)(?:\/(\d+))?$/.exec(network) ?? [];
      if (!isIP(address) || Number(bits) < 1 || Number(bits) > (isIP(address) === 4 ? 32 : 128))
        this.problems.push(`${name} must list addresses or ranges such as 10.0.0.0/8, not "${network}".`);
    }
    return networks;
  }

  /** The complaint leaves the value out, because a URL can hold a password. */
  url(name: string, schemes: readonly string[]): string | null {
    const text = this.text(name);
    if (text === null) return null;
    if (URL.canParse(text) && schemes.includes(new URL(text).protocol.slice(0, -1))) return text;
    this.problems.push(
      `${name} must be a URL that starts with ${schemes.map((s) => `${s}://`).join(' or ')}.`,
    );
    return null;
  }
}
