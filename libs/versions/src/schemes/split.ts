type Halves = [before: string, after: string | undefined];

function splitAt(text: string, index: number): Halves {
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}

export function splitAtFirst(text: string, separator: string): Halves {
  return splitAt(text, text.indexOf(separator));
}

export function splitAtLast(text: string, separator: string): Halves {
  return splitAt(text, text.lastIndexOf(separator));
}

export function splitEpoch(version: string): [epoch: string | undefined, rest: string] {
  const epoch = /^(\d+):/.exec(version)?.[1];
  return [epoch, epoch === undefined ? version : version.slice(epoch.length + 1)];
}

/** The dotted numbers at the start, without a `v` or Go's `go` before them, and what follows. */
export function splitRelease(version: string): [release: string, rest: string] {
  const [whole = '', release = ''] = /^(?:v|go)?(\d(?:[\d.]*\d)?)/i.exec(version) ?? [];
  return [release, version.slice(whole.length)];
}
