import { distinct } from '@trisage/collections';
import type { Asset } from '../assets/asset';
import type { Finding } from '../findings/finding';
import type { Packaged } from '../fixes/package-type';
import { type Installed, installedPackages, type Match, matchPackage } from './installed-packages';
import { canonicalPurl } from './purl';
import { buildOf, type BuildTrail, matchAsset, productIdOf } from './vex-assets';
import type { VexProduct } from './vex-document';

// Ports, paths and files have no package URL.
const LOCATION_URN = 'urn:trisage:location:';

/** As much of a finding as a VEX statement can be about. */
export interface VexSubject {
  details: Pick<Finding['details'], 'rule' | 'cveIds' | 'aliases'> & Packaged;
  history: Pick<Finding['history'], 'location'> & { trails?: readonly BuildTrail[] };
  handling: Pick<Finding['handling'], 'decision'>;
  kevCveIds: string[];
}

/** One installed package of a finding. A finding is dismissed only when statements clear all its parts. */
export interface FindingPart {
  name: string;
  match(products: readonly VexProduct[]): Match;
}

/** How a statement names exactly this finding's place. */
export function productOf(asset: Asset, { details, history }: VexSubject): VexProduct {
  const purls = distinct(installedPackages(details).flatMap(({ type, id }) => (type === null ? [] : id)));
  return {
    id: productIdOf(asset),
    subcomponents: purls.length > 0 ? purls : [locationUrn(history.location)],
  };
}

/** One for each installed version and build, or just one for a finding with no package. */
export function partsOf(asset: Asset, { details, history }: VexSubject): FindingPart[] {
  const all = installedPackages(details);
  const location = locationUrn(history.location);
  const build = buildOf(asset, history.trails);
  const partFor = (one: Installed | null): FindingPart => {
    const matchComponent = (id: string): Match => {
      const purl = canonicalPurl(id);
      return id === location || (!!purl && !!one && matchPackage(purl, one, all));
    };
    // A product is the finding's asset, perhaps narrowed to some components, or else its package anywhere.
    const matchProduct = ({ id, subcomponents }: VexProduct): Match => {
      const ofAsset = matchAsset(id, { ...build, asset, installed: one });
      if (subcomponents.length === 0) return best([ofAsset, matchComponent(id)]);
      const ofComponent = ofAsset && best(subcomponents.map(matchComponent));
      return ofComponent === true ? ofAsset : ofComponent;
    };
    return { name: one?.id ?? history.location, match: (products) => best(products.map(matchProduct)) };
  };
  return all.length > 0 ? all.map(partFor) : [partFor(null)];
}

function best(matches: Match[]): Match {
  return matches.includes(true) || (matches.find((match) => match !== false) ?? false);
}

function locationUrn(location: string): string {
  return LOCATION_URN + encodeURIComponent(location);
}
