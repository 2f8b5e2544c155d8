import { Sunrise } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '../shared/shell';
import type { Permission } from './session';

const Today = lazy(() => import('./today/today-page'));

/** The routes, in the order of the navigation. A page needs `read` unless it says otherwise. */
export const PAGES: (PageEntry & { needs?: Permission })[] = [
  { path: '/', element: <Today />, nav: { label: 'Today', icon: Sunrise } },
];
