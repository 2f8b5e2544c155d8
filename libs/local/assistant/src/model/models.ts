import { Injectable } from '@nestjs/common';
import { type AiMode, type PreferenceValues, Preferences } from '@trisage/local/admin';
import { Refusal, Settings } from '@trisage/server/platform';
import { ModelHost } from './model-host';
import { type ModelChoice, ModelError, noModel } from './protocol';
import { PROTOCOLS } from './protocols';

const USUAL_OLLAMA_URL = 'http://localhost:11434';

const BUDGETS: Readonly<Record<AiMode, Omit<ModelChoice, 'model'>>> = {
  fast: { maxTokens: 1_024, contextTokens: 4_096 },
  balanced: { maxTokens: 2_048, contextTokens: 8_192 },
  quality: { maxTokens: 4_096, contextTokens: 16_384 },
};

export interface Engine extends ModelChoice {
  host: ModelHost;
}

export interface HostSurvey {
  preferences: PreferenceValues;
  url: string | null;
  /** Null when the host could not be asked. */
  models: string[] | null;
  /** Why no answer can be had, and what to do. */
  problem: string | null;
}

/** Finds the host and the model that the settings ask for. */
@Injectable()
export class Models {
  constructor(
    private readonly settings: Settings,
    private readonly preferences: Preferences,
  ) {}

  async engineFor(mode: AiMode): Promise<Engine> {
    const preferences = await this.preferences.get();
    try {
      const host = await this.hostOf(preferences);
      const model = namedModel(preferences, mode) ?? firstOf(await host.models());
      return { host, model, ...budgetOf(preferences, mode) };
    } catch (error) {
      throw error instanceof ModelError ? new Refusal('unavailable', error.message) : error;
    }
  }

  /** Asks the host for its models. */
  async survey(): Promise<HostSurvey> {
    const preferences = await this.preferences.get();
    const survey: HostSurvey = { preferences, url: this.urlOf(preferences), models: null, problem: null };
    try {
      const models = (survey.models = await (await this.hostOf(preferences)).models());
      const model = namedModel(preferences, 'fast') ?? firstOf(models);
      if (!models.includes(model) && !models.includes(`${model}:latest`))
        throw noModel(`The model host does not list ${model}.`);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      survey.problem = error.message;
    }
    return survey;
  }

  private urlOf({ aiUrl }: PreferenceValues): string | null {
    return aiUrl ?? this.settings.aiUrl ?? (this.settings.offline ? null : USUAL_OLLAMA_URL);
  }

  private async hostOf(preferences: PreferenceValues): Promise<ModelHost> {
    const url = this.urlOf(preferences);
    if (!url) throw noModel('This server is offline, and no model host is set.');
    return new ModelHost({
      url,
      protocol: PROTOCOLS[preferences.aiProvider],
      apiKey: await this.preferences.aiApiKey(),
      idleTimeoutMs: this.settings.aiTimeoutSeconds * 1000,
    });
  }
}

export function namedModel({ aiModes, aiModel }: PreferenceValues, mode: AiMode): string | null {
  return aiModes[mode].model ?? aiModel;
}

/** Where only one of the two is set, the other gives way, so that the prompt has room. */
export function budgetOf({ aiModes }: PreferenceValues, mode: AiMode): Omit<ModelChoice, 'model'> {
  const [set, usual] = [aiModes[mode], BUDGETS[mode]];
  const contextTokens = set.contextTokens ?? Math.max(usual.contextTokens, 2 * (set.maxTokens ?? 0));
  return {
    contextTokens,
    maxTokens: set.maxTokens ?? Math.min(usual.maxTokens, Math.floor(contextTokens / 4)),
  };
}

function firstOf([model]: readonly string[]): string {
  if (!model) throw noModel('The model host has no model.');
  return model;
}
