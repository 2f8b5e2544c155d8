import { DETECTION_METHODS } from '@trisage/cve-model';
import { type ManualFields, SEVERITIES } from '@trisage/finding-model';
import {
  choice,
  cveId,
  Field,
  Input,
  type InputType,
  instant,
  listOf,
  nameText,
  text,
} from '@trisage/server/http';

const cweId: InputType<string> = {
  schema: { type: 'string', example: 'CWE-89' },
  expected: 'a CWE id such as CWE-89',
  read: (value) => /^(?:CWE[- ]?)?([1-9]\d{0,5})$/i.exec(String(value).trim())?.[1],
};

const cvssScore: InputType<number> = {
  schema: { type: 'number', minimum: 0, maximum: 10 },
  expected: 'a number from 0 to 10',
  read(value) {
    const score = typeof value === 'string' ? Number(value.replace(',', '.')) : value;
    return typeof score === 'number' && score >= 0 && score <= 10 ? score : undefined;
  },
};

const cvssVector: InputType<string> = {
  schema: { type: 'string', maxLength: 200 },
  expected: 'a CVSS vector such as CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H',
  read(value) {
    const vector = text(200).read(value);
    return vector && /^(?:CVSS:\d\.\d\/)?AV:[NALP](?:\/[a-z]+:[a-z]+)+$/i.test(vector) ? vector : undefined;
  },
};

export class ManualFieldsBody implements ManualFields {
  @Input(nameText(300), { required: true, example: 'SQL injection in the sign-in form' }) title!: string;
  @Input(choice(SEVERITIES), { required: true }) severity!: ManualFields['severity'];
  @Input(nameText(500), { description: 'Where on the asset, such as `443/tcp`, a path or a file.' })
  location?: string;
  @Input(choice(DETECTION_METHODS), { description: 'How the tester showed it, which the score weighs.' })
  method?: ManualFields['method'];
  @Input(text(20_000)) description?: string;
  @Input(text(20_000), { description: 'How to reproduce it. Everyone who sees the finding can read it.' })
  evidence?: string;
  @Input(text(2_000), { description: 'Findings with the same solution are one fix.' }) solution?: string;
  @Input(listOf(cveId, 100)) cveIds?: string[];
  @Input(listOf(cweId, 100)) cweIds?: string[];
  @Input(cvssScore) cvssScore?: number;
  @Input(cvssVector) cvssVector?: string;
}

export class NewFindingBody extends ManualFieldsBody {
  @Input(nameText(300), {
    required: true,
    example: 'shop.example.com',
    description: "An asset's name or address. One that is not known is added.",
  })
  asset!: string;
  @Input(instant('start'), { description: 'Its deadline counts from then. By default, now.' })
  foundAt?: string;
}

export class ReasonBody {
  @Input(text(2_000), { required: true, example: 'The retest of 12 March could not repeat it.' })
  reason!: string;
}

export class DeletedFinding {
  @Field('integer') id!: number;
}
