import { isIP } from 'node:net';

/**
 * The names to know a host by when it was scanned as `target`. Virtual hosts share the names that their
 * address resolves to, so beside a full name that was asked for, no other full name counts.
 */
export function namesOfTarget(
  target: string | null,
  resolved: readonly (string | null)[],
): (string | null)[] {
  return isFullName(target) ? [target, ...resolved.filter((name) => !isFullName(name))] : [...resolved];
}

export function isFullName(name: string | null): name is string {
  return name !== null && name.includes('.') && !isIP(name) && !/^localhost\./i.test(name);
}
