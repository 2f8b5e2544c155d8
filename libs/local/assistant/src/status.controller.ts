import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { AiMode } from '@trisage/local/admin';
import { SyncStatus } from '@trisage/server/catalog';
import { Describe } from '@trisage/server/http';
import { Settings } from '@trisage/server/platform';
import { budgetOf, type HostSurvey, Models, namedModel } from './model/models';
import { type ModeInUse, ProviderStatus, Status } from './status.dto';

@ApiTags('System')
@Controller('api')
export class StatusController {
  constructor(
    private readonly settings: Settings,
    private readonly models: Models,
    private readonly sync: SyncStatus,
  ) {}

  @Get('status')
  @Describe('Says whether a model is at hand, and how large KEV is', Status)
  async status(): Promise<Status> {
    const { available, model, models, provider, ready } = await this.providerStatus();
    const kev = (await this.sync.feeds()).find(({ feed }) => feed === 'kev');
    return {
      local_model_host: { available, model, models },
      ollama: { available, model, models },
      ai: { available, engine: provider, ready },
      offline: this.settings.offline,
      kev: { size: kev?.entries ?? 0 },
    };
  }

  @Get('config/provider-status')
  @Describe('Asks the model host for its models', ProviderStatus)
  async providerStatus(): Promise<ProviderStatus> {
    return toProviderStatus(await this.models.survey());
  }
}

function toProviderStatus({
  preferences,
  url,
  models,
  defaultModel,
  problem,
  warning,
}: HostSurvey): ProviderStatus {
  const inUse = (mode: AiMode): ModeInUse => ({
    model: namedModel(preferences, mode) ?? defaultModel,
    ...budgetOf(preferences, mode),
  });
  return {
    provider: preferences.aiProvider,
    url: url && new URL(url).origin,
    available: models !== null,
    ready: problem === null,
    problem,
    warning,
    model: inUse('fast').model,
    models: models ?? [],
    modes: { fast: inUse('fast'), balanced: inUse('balanced'), quality: inUse('quality') },
  };
}
