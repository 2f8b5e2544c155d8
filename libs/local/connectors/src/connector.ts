export const CONNECTOR_TYPES = ['nessus', 'tenable', 'qualys', 'defender', 'github'] as const;
export type ConnectorType = (typeof CONNECTOR_TYPES)[number];

export const CREDENTIAL_NAMES = [
  'accessKey',
  'secretKey',
  'username',
  'password',
  'tenantId',
  'clientId',
  'clientSecret',
  'token',
] as const;
export type CredentialName = (typeof CREDENTIAL_NAMES)[number];

/** Stored encrypted, and never read back. */
export type Credentials = Partial<Record<CredentialName, string>>;

/** The settings that only one type has. */
export const OPTION_NAMES = ['loginUrl', 'detectionPath', 'knowledgeBasePath', 'alerts'] as const;
export type OptionName = (typeof OPTION_NAMES)[number];

export const ALERT_KINDS = ['all', 'dependabot', 'code-scanning'] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** How far a connector has read, in its service's own terms. Empty at first. */
export type Position = Record<string, string>;

export const RUN_STATUSES = ['running', 'succeeded', 'failed'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** Why a pull failed, in sentences for an admin. */
export class PullError extends Error {
  override readonly name = 'PullError';

  constructor(
    message: string,
    /** The HTTP status with which the service refused. */
    readonly status?: number,
  ) {
    super(message);
  }
}

export function unexpectedAnswer(expected: string): PullError {
  return new PullError(`The service's answer is not ${expected}. Check the URL.`);
}
