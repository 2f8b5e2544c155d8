import { X509Certificate } from 'node:crypto';
import { choice, Field, Input, type InputType, NullableField, text } from '@trisage/server/http';
import {
  ALERT_KINDS,
  type AlertKind,
  CONNECTOR_TYPES,
  type ConnectorType,
  RUN_STATUSES,
  type RunStatus,
} from './connector';
import { scheduleText } from './schedule';

const credential: InputType<string> = {
  schema: { type: 'string', maxLength: 2_000 },
  expected: 'up to 2,000 printable ASCII characters',
  read: (value) => (typeof value === 'string' && /^[ -~]{1,2000}$/.test(value) ? value : undefined),
};

const apiPath: InputType<string> = {
  schema: { type: 'string', maxLength: 200 },
  expected: 'a path such as /api/2.0/fo/knowledge_base/vuln/',
  read: (value) => (typeof value === 'string' && /^\/[\w./-]{1,199}$/.test(value) ? value : undefined),
};

const pem = text(20_000);
const certificate: InputType<string> = {
  schema: pem.schema,
  expected: 'a certificate in PEM form, without its private key',
  read(value) {
    const given = pem.read(value);
    if (!given || given.includes('PRIVATE KEY')) return undefined;
    try {
      new X509Certificate(given);
      return given;
    } catch {
      return undefined;
    }
  },
};

export class ConnectorChanges {
  @Input(text(100), { description: "The URL's host by default." }) name?: string;
  @Input(choice(CONNECTOR_TYPES), { description: 'It cannot be changed.' }) type?: ConnectorType;
  @Input(text(2_000), { description: 'https, or http for localhost.' }) url?: string;
  @Input(scheduleText, {
    description: '`hourly`, `daily` (the default), `weekly`, `manual` or a cron pattern, in UTC.',
  })
  schedule?: string;
  @Input(text(200), { clearable: true, description: 'As for an upload.' }) scope?: string | null;
  @Input(certificate, { clearable: true, description: "The private CA of the service's certificate." })
  ca?: string | null;
  @Input(certificate, {
    clearable: true,
    description: "The service's own certificate. No other is accepted.",
  })
  pinnedCertificate?: string | null;
  @Input(credential, { description: 'For Nessus and Tenable.' }) accessKey?: string;
  @Input(credential, { description: 'For Nessus and Tenable.' }) secretKey?: string;
  @Input(credential, { description: 'For Qualys.' }) username?: string;
  @Input(credential, { description: 'For Qualys.' }) password?: string;
  @Input(apiPath, { description: "For Qualys's list of detections." }) detectionPath?: string;
  @Input(apiPath, { description: "For Qualys's KnowledgeBase." }) knowledgeBasePath?: string;
  @Input(credential, { description: 'For Defender.' }) tenantId?: string;
  @Input(credential, { description: 'For Defender.' }) clientId?: string;
  @Input(credential, { description: 'For Defender.' }) clientSecret?: string;
  @Input(text(2_000), { description: "For Defender; Microsoft's own by default." }) loginUrl?: string;
  @Input(credential, { description: 'For GitHub.' }) token?: string;
  @Input(choice(ALERT_KINDS), { description: 'For GitHub; `all` by default.' }) alerts?: AlertKind;
}

export class RunCounts {
  @Field('integer') new!: number;
  @Field('integer') unchanged!: number;
  @Field('integer') fixed!: number;
  @Field('integer') reopened!: number;
  @Field('integer', 'Closures that wait for confirmation.') held!: number;
}

export class ConnectorRun {
  @Field('integer') id!: number;
  @Field('integer') connectorId!: number;
  @Field({ oneOf: RUN_STATUSES }) status!: RunStatus;
  @NullableField('text', 'Null when it started by itself.') startedBy!: string | null;
  @Field('time') startedAt!: string;
  @NullableField('time') endedAt!: string | null;
  @NullableField('text') error!: string | null;
  @Field(['integer']) importIds!: number[];
  @NullableField(RunCounts, 'Null if it has imported nothing.') counts!: RunCounts | null;
  @Field(['text']) warnings!: string[];
}

export class ConnectorRunPage {
  @Field('integer') total!: number;
  @Field([ConnectorRun], 'Newest first.') runs!: ConnectorRun[];
}

export class ConnectorTest {
  @Field('boolean') success!: boolean;
  @NullableField('text') error!: string | null;
}

export class Connector {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @Field({ oneOf: CONNECTOR_TYPES }) type!: ConnectorType;
  @Field('text') url!: string;
  @Field('text') schedule!: string;
  @NullableField('text') scope!: string | null;
  @NullableField('text') ca!: string | null;
  @NullableField('text') pinnedCertificate!: string | null;
  @NullableField('text') loginUrl!: string | null;
  @NullableField('text') detectionPath!: string | null;
  @NullableField('text') knowledgeBasePath!: string | null;
  @NullableField({ oneOf: ALERT_KINDS }) alerts!: AlertKind | null;
  @Field('boolean', 'False if TRISAGE_SECRET_KEY has changed.') hasCredentials!: boolean;
  @Field('time') createdAt!: string;
  @NullableField('time') nextRunAt!: string | null;
  @NullableField('time', 'When a run last succeeded.') succeededAt!: string | null;
  @Field('integer', 'How many runs have failed since then.') failures!: number;
  @NullableField(ConnectorRun) lastRun!: ConnectorRun | null;
}

export class ConnectorList {
  @Field('integer') total!: number;
  @Field([Connector]) connectors!: Connector[];
}
