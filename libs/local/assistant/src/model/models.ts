import { Injectable } from '@nestjs/common';
import { type AiMode, type PreferenceValues, Preferences } from '@trisage/local/admin';
import { Refusal, Settings } from '@trisage/server/platform';
import { ModelHost } from './model-host';
import { type ListedModel, type ModelChoice, ModelError, noModel } from './protocol';
import { judgedByName, PROTOCOLS } from './protocols';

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
  /** For the modes that name none. */
  defaultModel: string | null;
  /** What the user should know, although answers can be had. */
  warning: string | null;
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
      const model = namedModel(preferences, mode) ?? requireDefault(await host.models());
      return { host, model, ...budgetOf(preferences, mode) };
    } catch (error) {
      throw error instanceof ModelError ? new Refusal('unavailable', error.message) : error;
    }
  }

  /** Asks the host for its models. */
  async survey(): Promise<HostSurvey> {
    const preferences = await this.preferences.get();
    let listed: ListedModel[] | null = null;
    let problem: string | null = null;
    try {
      listed = await (await this.hostOf(preferences)).models();
      const name = namedModel(preferences, 'fast') ?? requireDefault(listed);
      if (!listingOf(name, listed)) throw noModel(`The model host does not list ${name}.`);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      problem = error.message;
    }
    return {
      preferences,
      url: this.urlOf(preferences),
      models: listed && listed.map(({ name }) => name),
      defaultModel: defaultOf(listed ?? []),
      warning: remoteWarning(preferences, listed ?? []),
      problem,
    };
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
      proxies: this.settings.proxies,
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

function defaultOf(listed: readonly ListedModel[]): string | null {
  return listed.find(({ canChat, isRemote }) => canChat && !isRemote)?.name ?? null;
}

function requireDefault(listed: readonly ListedModel[]): string {
  const name = defaultOf(listed);
  if (name) return name;
  throw noModel(
    listed.length === 0
      ? 'The model host has no model.'
      : 'The model host has only cloud models and models that cannot chat, and Trisage picks neither by itself.',
  );
}

function listingOf(wanted: string, listed: readonly ListedModel[]): ListedModel | undefined {
  return listed.find(({ name }) => name === wanted || name === `${wanted}:latest`);
}

function remoteWarning(preferences: PreferenceValues, listed: readonly ListedModel[]): string | null {
  const named = new Set(
    (Object.keys(BUDGETS) as AiMode[]).flatMap((mode) => namedModel(preferences, mode) ?? []),
  );
  const remote = [...named].filter((name) => (listingOf(name, listed) ?? judgedByName(name)).isRemote);
  if (remote.length === 0) return null;
  return `The model host passes prompts for ${remote.join(' and ')} on to a cloud service. They hold your assets' names, addresses and owners.`;
}
