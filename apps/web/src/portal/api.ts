import createClient from 'openapi-fetch';
import createQueryHooks from 'openapi-react-query';
import { createContext, useContext } from 'react';
import type { components, paths } from '../generated/intel-api';
import { ApiError, fetchOrThrow } from '../shared/http';
import { queryClient } from '../shared/mount';

export type Schemas = components['schemas'];
export type Account = Schemas['AccountView'];

async function fetchInSession(request: Request): Promise<Response> {
  try {
    return await fetchOrThrow(request);
  } catch (error) {
    // Asking who is signed in again is what brings the sign-in form back.
    if (error instanceof ApiError && error.status === 401)
      void queryClient.invalidateQueries({ queryKey: ['get', '/account/session'] });
    throw error;
  }
}

export const client = createClient<paths>({ fetch: fetchInSession });
export const api = createQueryHooks(client);

/** For calls that count as website lookups, which a change of tab must not use up. */
export const COUNTED = { staleTime: 600_000, refetchOnWindowFocus: false };

export const SessionContext = createContext<Schemas['SessionView'] | null>(null);

export function useSession(): Schemas['SessionView'] {
  const session = useContext(SessionContext);
  if (!session) throw new Error('The session is not loaded.');
  return session;
}
