import type { ConnectorType } from '../connector';
import { defender } from './defender';
import { github } from './github';
import { nessus } from './nessus';
import { qualys } from './qualys';
import type { Service } from './service';
import { tenable } from './tenable';

export const SERVICES: Readonly<Record<ConnectorType, Service>> = {
  nessus,
  tenable,
  qualys,
  defender,
  github,
};
