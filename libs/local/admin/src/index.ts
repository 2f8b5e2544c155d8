export { AdminModule } from './admin.module';
export { AI_MODES, type AiMode, type AiProvider, type PreferenceValues } from './settings/preference-values';
export { Preferences } from './settings/preferences';
