import { useLocation, useNavigate, useSearchParams } from 'react-router';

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
  const state: unknown = useLocation().state;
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
      setParams(next, { replace: true, state });
    },
  };
}

export interface DrawerState {
  /** Undefined while it is closed. */
  value: string | undefined;
  open(value: string | number): void;
  close(): void;
}

/** Marks the entry in the history that opening a drawer added. */
const DRAWER_ENTRY = 'drawer';

/** Keeps a drawer in the address, under `name`. Back closes it, and closing it leaves no step behind. */
export function useDrawer(name: string): DrawerState {
  const [params] = useSearchParams();
  const hasOwnEntry = useLocation().state === DRAWER_ENTRY;
  const navigate = useNavigate();
  return {
    value: params.get(name) || undefined,
    open(value) {
      const next = new URLSearchParams(location.search);
      const replace = next.has(name);
      next.set(name, String(value));
      void navigate(`?${next}`, { replace, state: replace && !hasOwnEntry ? null : DRAWER_ENTRY });
    },
    close() {
      const next = new URLSearchParams(location.search);
      if (!next.has(name)) return;
      // Going back takes a moment, in which a second call must find the drawer closed.
      next.delete(name);
      void navigate(`?${next}`, { replace: true });
      if (hasOwnEntry) void navigate(-1);
    },
  };
}
