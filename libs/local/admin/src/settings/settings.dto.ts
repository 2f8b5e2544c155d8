import {
  choice,
  Field,
  flag,
  Input,
  type InputType,
  integer,
  listOf,
  NullableField,
  text,
} from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import { type Band, BANDS } from '@trisage/tris-scoring';
import {
  AI_MODES,
  AI_PROVIDERS,
  type AiModeChanges,
  type AiModeChoice,
  type AiProvider,
  type PreferenceChanges,
} from './preference-values';
import type { ShownPreferences } from './preferences';

const providerName = choice([...AI_PROVIDERS, 'local_model_host']);
const provider: InputType<AiProvider> = {
  ...providerName,
  read(value) {
    const name = providerName.read(value);
    return name === 'local_model_host' ? 'ollama' : name;
  },
};

const MODE_FIELDS = new Map<string, InputType<string | number>>([
  ['model', text(200)],
  ['maxTokens', integer(16)],
  ['contextTokens', integer(512)],
]);

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function readMode(path: string, given: object): Partial<AiModeChoice> {
  const entries = Object.entries(given).map(([name, value]: [string, unknown]) => {
    const type = MODE_FIELDS.get(name);
    const read = value === null || value === '' ? null : type?.read(value);
    if (type && read !== undefined) return [name, read];
    throw invalid(
      `${path}.${name}`,
      `${path}.${name} ${type ? `must be ${type.expected}` : 'is not a known field'}.`,
    );
  });
  return Object.fromEntries(entries) as Partial<AiModeChoice>;
}

const modeSchema = {
  type: 'object',
  properties: Object.fromEntries(
    [...MODE_FIELDS].map(([name, { schema }]) => [name, { ...schema, nullable: true }]),
  ),
};

const modes: InputType<AiModeChanges> = {
  schema: { type: 'object', properties: Object.fromEntries(AI_MODES.map((mode) => [mode, modeSchema])) },
  expected: `an object with any of ${AI_MODES.join(', ')}, each an object with any of ${[...MODE_FIELDS.keys()].join(', ')}`,
  read(value) {
    if (!isObject(value)) return undefined;
    const changes: AiModeChanges = {};
    for (const [name, given] of Object.entries(value)) {
      const mode = choice(AI_MODES).read(name);
      if (!mode || !isObject(given)) return undefined;
      changes[mode] = readMode(`aiModes.${mode}`, given);
    }
    return changes;
  },
};

export class SettingsBody implements PreferenceChanges {
  @Input(text(200), { clearable: true }) companyName?: string | null;
  @Input(text(200), { clearable: true }) industry?: string | null;
  @Input(listOf(text(100), 20)) complianceFrameworks?: string[];
  @Input(provider) aiProvider?: AiProvider;
  @Input(text(), { clearable: true, description: 'Overrides TRISAGE_AI_URL.' }) aiUrl?: string | null;
  @Input(text(), {
    clearable: true,
    description: 'Stored encrypted, and forgotten when aiUrl moves to another host.',
  })
  aiApiKey?: string | null;
  @Input(text(200), { clearable: true }) aiModel?: string | null;
  @Input(modes) aiModes?: AiModeChanges;
  @Input(flag) setupComplete?: boolean;
  @Input(choice(BANDS)) approvalFromBand?: Band;
  @Input(integer(1, 36_500), { clearable: true }) longestAcceptanceDays?: number | null;
  @Input(flag) approvalBindsAllTokens?: boolean;
  @Input(flag, { description: 'Ignored, so that what was read can be sent back.' }) aiApiKeySet?: boolean;
}

class ModeSettings implements AiModeChoice {
  @NullableField('text', 'Null means aiModel.') model!: string | null;
  @NullableField('integer', 'The longest answer.') maxTokens!: number | null;
  @NullableField('integer', 'The prompt and the answer together.') contextTokens!: number | null;
}

class ModesSettings {
  @Field(ModeSettings) fast!: ModeSettings;
  @Field(ModeSettings) balanced!: ModeSettings;
  @Field(ModeSettings) quality!: ModeSettings;
}

export class CurrentSettings implements ShownPreferences {
  @NullableField('text') companyName!: string | null;
  @NullableField('text') industry!: string | null;
  @Field(['text']) complianceFrameworks!: string[];
  @Field({ oneOf: AI_PROVIDERS }) aiProvider!: AiProvider;
  @NullableField('text') aiUrl!: string | null;
  @Field('boolean') aiApiKeySet!: boolean;
  @NullableField('text', 'Null means the first that the host lists.') aiModel!: string | null;
  @Field(ModesSettings) aiModes!: ModesSettings;
  @Field('boolean', 'The first-run wizard was finished or skipped.') setupComplete!: boolean;
  @Field({ oneOf: BANDS }, 'A dismissal in this band or a higher one needs approval.')
  approvalFromBand!: Band;
  @NullableField('integer', 'Null sets no limit.') longestAcceptanceDays!: number | null;
  @Field('boolean', 'Tokens that have no team must ask too.') approvalBindsAllTokens!: boolean;
}
