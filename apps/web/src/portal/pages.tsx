import { BadgeCheck, ChartColumn, House, KeyRound, Layers, ListOrdered, Search, Webhook } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { Navigate } from 'react-router';
import type { PageEntry } from '../shared/shell';
import { AccountPage } from './account/account-page';
import { TermsPage } from './account/terms';
import { TiersPage } from './account/tiers-page';
import { WebhooksPage } from './account/webhooks-page';
import type { Account } from './api';
import { BoardPage } from './intel/board-page';
import { LookupPage } from './intel/lookup-page';
import { KeysPage } from './keys/keys-page';
import { ResetPage, VerifyPage } from './sign-in/link-pages';
import { ForgotPage, SignUpPage } from './sign-in/mail-pages';
import { SignInPage } from './sign-in/sign-in-page';
import { WelcomePage } from './welcome-page';

const UsagePage = lazy(() => import('./keys/usage-page'));

const INTEL = 'Intelligence';
const OWN = 'Your account';

/** A visitor who opens a page of an account signs in on the spot, and is then on that page. */
export function pagesFor(account: Account | null): PageEntry[] {
  const own = (path: string, page: (account: Account) => ReactNode, nav?: PageEntry['nav']): PageEntry =>
    account ? { path, element: page(account), nav } : { path, element: <SignInPage /> };
  const onward = account && <Navigate to={account.active_keys > 0 ? '/' : '/keys'} replace />;
  return [
    account
      ? { path: '/', element: <BoardPage />, nav: { label: 'Board', icon: ListOrdered, group: INTEL } }
      : { path: '/', element: <WelcomePage />, nav: { label: 'Welcome', icon: House } },
    own('/lookup', () => <LookupPage />, { label: 'CVE lookup', icon: Search, group: INTEL }),
    own('/lookup/:id', () => <LookupPage />),
    own('/keys', (one) => <KeysPage account={one} />, { label: 'Keys', icon: KeyRound, group: OWN }),
    own('/usage', () => <UsagePage />, { label: 'Usage', icon: ChartColumn, group: OWN }),
    own('/webhooks', (one) => <WebhooksPage account={one} />, {
      label: 'Webhooks',
      icon: Webhook,
      group: OWN,
    }),
    own('/licence', (one) => <AccountPage account={one} />, {
      label: 'Licence',
      icon: BadgeCheck,
      group: OWN,
    }),
    { path: '/tiers', element: <TiersPage />, nav: { label: 'Tiers', icon: Layers } },
    { path: '/terms', element: <TermsPage /> },
    { path: '/sign-in', element: onward ?? <SignInPage /> },
    { path: '/sign-up', element: onward ?? <SignUpPage /> },
    { path: '/forgot-password', element: <ForgotPage /> },
    { path: '/verify', element: <VerifyPage /> },
    { path: '/reset-password', element: <ResetPage /> },
  ];
}
