import { type ApprovalRules, DEFAULT_APPROVAL_RULES } from '@trisage/local/identity';

export const AI_PROVIDERS = ['ollama', 'openai_compatible'] as const;
export type AiProvider = (typeof AI_PROVIDERS)[number];

export const AI_MODES = ['fast', 'balanced', 'quality'] as const;
export type AiMode = (typeof AI_MODES)[number];

/** Null leaves the choice to the assistant. */
export interface AiModeChoice {
  model: string | null;
  maxTokens: number | null;
  contextTokens: number | null;
}

export interface PreferenceValues extends ApprovalRules {
  companyName: string | null;
  industry: string | null;
  complianceFrameworks: string[];
  aiProvider: AiProvider;
  aiUrl: string | null;
  aiModel: string | null;
  aiModes: Record<AiMode, AiModeChoice>;
  /** The first-run wizard was finished or skipped. */
  setupComplete: boolean;
}

export type AiModeChanges = Partial<Record<AiMode, Partial<AiModeChoice>>>;

export type PreferenceChanges = Partial<Omit<PreferenceValues, 'aiModes'>> & {
  aiModes?: AiModeChanges;
  aiApiKey?: string | null;
};

const NO_CHOICE: AiModeChoice = { model: null, maxTokens: null, contextTokens: null };

export const DEFAULT_PREFERENCES: PreferenceValues = {
  companyName: null,
  industry: null,
  complianceFrameworks: [],
  aiProvider: 'ollama',
  aiUrl: null,
  aiModel: null,
  aiModes: { fast: NO_CHOICE, balanced: NO_CHOICE, quality: NO_CHOICE },
  setupComplete: false,
  ...DEFAULT_APPROVAL_RULES,
};
