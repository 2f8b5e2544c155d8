import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { Describe } from '@trisage/server/http';
import { Preferences } from './preferences';
import { CurrentSettings, SettingsBody } from './settings.dto';

@ApiTags('Configuration')
@Controller('api/config/settings')
export class SettingsController {
  constructor(private readonly preferences: Preferences) {}

  @Get()
  @Describe('Shows the settings', CurrentSettings)
  show(): Promise<CurrentSettings> {
    return this.preferences.get();
  }

  @Post()
  @Describe('Changes the settings that are sent, and no others', CurrentSettings, {
    400: 'A field is malformed.',
  })
  async update(
    @CurrentCaller() caller: Caller,
    @Body() { aiApiKeySet, ...changes }: SettingsBody,
  ): Promise<CurrentSettings> {
    await this.preferences.update(caller, changes);
    return this.preferences.get();
  }
}
