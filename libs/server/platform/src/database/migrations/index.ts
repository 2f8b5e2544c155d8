import { Catalog } from './0001-catalog';
import { Access } from './0002-access';
import { Findings } from './0003-findings';
import { Threats } from './0004-threats';
import { Limits } from './0005-limits';
import { Accounts } from './0006-accounts';
import { Publishing } from './0007-publishing';
import { Webhooks } from './0008-webhooks';
import { LocalAdmin } from './0009-local-admin';
import { Triage } from './0010-triage';
import { Search } from './0011-search';
import { LocalWebhooks } from './0012-local-webhooks';
import { Guides } from './0013-guides';
import { Detection } from './0014-detection';
import { Exploited } from './0015-exploited';
import { NormalNames } from './0016-normal-names';
import { ConcurrentChanges } from './0017-concurrent-changes';
import { PageIndexes } from './0018-page-indexes';
import { Briefs } from './0019-briefs';
import { SealedWebhookUrls } from './0020-sealed-webhook-urls';
import { Patches } from './0021-patches';
import { Nicknames } from './0022-nicknames';
import { Inventories } from './0023-inventories';
import { Components } from './0024-components';
import { TeamQueues } from './0025-team-queues';
import { People } from './0026-people';
import { Tickets } from './0027-tickets';
import { Connectors } from './0028-connectors';
import { CsvMappings } from './0029-csv-mappings';
import { FindingEstimate } from './0030-finding-estimate';

/** The schema's one history. Add to the end; never edit a migration that has been released. */
export const MIGRATIONS = [
  Catalog,
  Access,
  Findings,
  Threats,
  Limits,
  Accounts,
  Publishing,
  Webhooks,
  LocalAdmin,
  Triage,
  Search,
  LocalWebhooks,
  Guides,
  Detection,
  Exploited,
  NormalNames,
  ConcurrentChanges,
  PageIndexes,
  Briefs,
  SealedWebhookUrls,
  Patches,
  Nicknames,
  Inventories,
  Components,
  TeamQueues,
  People,
  Tickets,
  Connectors,
  CsvMappings,
  FindingEstimate,
];
