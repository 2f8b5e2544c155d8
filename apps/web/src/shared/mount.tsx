import '@fontsource-variable/inter/wght.css';
import '@mantine/core/styles.css';
import '@mantine/charts/styles.css';
import '@mantine/notifications/styles.css';
import './styles.css';
import { MantineProvider } from '@mantine/core';
import { Notifications, notifications } from '@mantine/notifications';
import { MutationCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { isConflict, isOutcomeUnknown, messageOf } from './http';
import { cssVariablesResolver, theme } from './theme';
import { inPageWords } from './wording';

/** The Content-Security-Policy admits only the style elements that carry it. */
export const STYLE_NONCE = document.querySelector<HTMLElement>('meta[property=csp-nonce]')?.nonce ?? '';

/** Any change refreshes whatever is on screen. A failed one is announced, unless its `meta.quiet` is set. */
export const queryClient: QueryClient = new QueryClient({
  // The server may be on this machine, so the browser's idea of being offline does not count.
  defaultOptions: {
    queries: { retry: false, staleTime: 5000, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    onSuccess: () => void queryClient.invalidateQueries(),
    onError: (error, _variables, _result, { meta }) => {
      if (isOutcomeUnknown(error) || isConflict(error)) void queryClient.invalidateQueries();
      if (!meta?.['quiet'])
        notifications.show({ color: 'red', message: messageOf(error), autoClose: 10_000 });
    },
  }),
});

export function announce(message: string): void {
  notifications.show({ color: 'green', message: inPageWords(message) });
}

export function mount(app: ReactNode): void {
  // Where the library that locks scrolling behind dialogs looks for the nonce.
  Object.assign(globalThis, { __webpack_nonce__: STYLE_NONCE });
  // Back can revive a page from memory, with the data of someone who has signed out since.
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  createRoot(document.getElementById('root') ?? document.body).render(
    <MantineProvider
      theme={theme}
      cssVariablesResolver={cssVariablesResolver}
      defaultColorScheme="auto"
      getStyleNonce={() => STYLE_NONCE}
    >
      <QueryClientProvider client={queryClient}>
        <Notifications />
        <BrowserRouter>{app}</BrowserRouter>
      </QueryClientProvider>
    </MantineProvider>,
  );
}
