import { useSearchParams } from 'react-router';

export interface UrlState {
  get(name: string): string | undefined;
  /** Undefined unless the value is one of these. */
  oneOf<T extends string>(name: string, choices: readonly T[]): T | undefined;
  /** From 1. */
  page: number;
  /** An empty value removes its name. Goes back to the first page, unless `page` is among the changes. */
  set(changes: Record<string, string | number | null | undefined>): void;
}

/** Keeps filters in the address, so that a view can be bookmarked and sent. */
export function useUrlState(): UrlState {
  const [params, setParams] = useSearchParams();
  return {
    get: (name) => params.get(name) || undefined,
    oneOf: (name, choices) => choices.find((choice) => choice === params.get(name)),
    page: Math.max(1, Math.floor(Number(params.get('page'))) || 1),
    set(changes) {
      // From the address itself, since a delayed caller's `params` may be out of date.
      const next = new URLSearchParams(location.search);
      for (const [name, value] of Object.entries({ page: null, ...changes })) {
        if (!value || (name === 'page' && value === 1)) next.delete(name);
        else next.set(name, String(value));
      }
      setParams(next, { replace: true });
    },
  };
}
