import type { AssetCoverage } from '../types';
import { newAsset } from './assets';
import { label } from './texts';

// Java's `;jsessionid=…` and ASP.NET's `/(S(…))`.
const SESSION_IN_PATH = /;[^/]*|\/\((?:[A-Z]\([\w-]+\))+\)/g;

/** A URL's path as a location: with no query and no session id, which change between scans. */
export function pathLocation(url: URL): string {
  // A target typed with a closing slash gives `//page`.
  return label(url.pathname.replace(SESSION_IN_PATH, '').replace(/^\/+/, '/')) ?? '/';
}

/** A site has no addresses: many share one, and it would be taken for the host behind it. */
export function siteCoverage(origin: string | null, scannedAt: string | null): AssetCoverage {
  return { asset: newAsset('site', label(origin)), scannedAt, reachable: true, credentials: null };
}
