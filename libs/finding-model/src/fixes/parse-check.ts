import { hash } from 'node:crypto';
import type { FindingDetails } from '../findings/details';
import { type DistributionAdvisory, distributionAdvisoryOf } from './distribution-advisory';
import { chainInTitle, monthlyProductIn } from './microsoft-updates';
import { hasVendorName, productInTitle } from './product-names';
import { type ServiceSetting, settingIn } from './service-settings';
import { leadsWithUpdate, offersUpdate, reachOf, type StatedUpgrade, upgradeOf } from './solution-text';

const MAX_CACHED = 20_000;
/** Microsoft ships some other makers' products: `KB4457146: Security update for Adobe Flash Player`. */
const SHIPPED_PRODUCT =
  /^(?:KB\d+|MS[\w -]{1,12}): (?:Security )?update for (?!Microsoft)([^(]{1,60}?)(?: \(|$)/i;

/** What a check's title and solution say, wherever it fires. */
export interface ParsedCheck {
  advisory: DistributionAdvisory | null;
  chain: string | null;
  upgrade: StatedUpgrade | null;
  offersUpdate: boolean;
  /** The product, where the title shows its whole name. */
  product: string | null;
  setting: ServiceSetting | null;
  reach: ReturnType<typeof reachOf>;
  solutionDigest: string;
}

const cache = new Map<string, { solution: string; hasCve: boolean; check: ParsedCheck }>();

/** A check's texts are repeated for every host, and comparing them costs less than reading them again. */
export function parseCheck({ title, solution: given, cveIds }: FindingDetails): ParsedCheck {
  const [solution, hasCve] = [given ?? '', cveIds.length > 0];
  const known = cache.get(title);
  if (known?.solution === solution && known.hasCve === hasCve) return known.check;
  if (cache.size >= MAX_CACHED) cache.clear();

  const shipped = SHIPPED_PRODUCT.exec(title)?.[1];
  const titled = productInTitle(title);
  const upgrade =
    shipped && hasVendorName(shipped)
      ? { product: shipped, versions: [] }
      : upgradeOf(solution, title, hasCve);
  const check = {
    advisory: given === null ? null : distributionAdvisoryOf(title, solution),
    chain: chainInTitle(title) ?? (upgrade?.versions.length ? null : monthlyProductIn(title)),
    upgrade,
    offersUpdate: offersUpdate(solution),
    product: titled?.isWhole ? titled.name : null,
    setting: upgrade && leadsWithUpdate(solution) ? null : settingIn(title),
    reach: given === null ? 'rule' : reachOf(solution),
    solutionDigest: hash('sha1', solution.toLowerCase(), 'base64'),
  };
  cache.set(title, { solution, hasCve, check });
  return check;
}
