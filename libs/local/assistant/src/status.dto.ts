import { Field, NullableField } from '@trisage/server/http';

class HostStatus {
  @Field('boolean', 'The host answered.') available!: boolean;
  @NullableField('text', 'The one that the fast mode uses.') model!: string | null;
  @Field(['text']) models!: string[];
}

class EngineStatus {
  @Field('boolean') available!: boolean;
  @Field('text', 'The provider.') engine!: string;
  @Field('boolean', 'The host lists the model.') ready!: boolean;
}

class KevStatus {
  @Field('integer') size!: number;
}

export class Status {
  @Field(HostStatus, 'The model host that is set, whichever protocol it speaks.')
  local_model_host!: HostStatus;
  @Field(HostStatus, 'The same.') ollama!: HostStatus;
  @Field(EngineStatus) ai!: EngineStatus;
  @Field('boolean') offline!: boolean;
  @Field(KevStatus) kev!: KevStatus;
}

export class ModeInUse {
  @NullableField('text') model!: string | null;
  @Field('integer') maxTokens!: number;
  @Field('integer') contextTokens!: number;
}

class ModesInUse {
  @Field(ModeInUse) fast!: ModeInUse;
  @Field(ModeInUse) balanced!: ModeInUse;
  @Field(ModeInUse) quality!: ModeInUse;
}

export class ProviderStatus extends HostStatus {
  @Field('text') provider!: string;
  @NullableField('text', "The host's origin.") url!: string | null;
  @Field('boolean', 'The host lists the model.') ready!: boolean;
  @NullableField('text', 'Why it is not ready, and what to do.') problem!: string | null;
  @NullableField('text', 'Set when a model that the settings name runs in a cloud.') warning!: string | null;
  @Field(ModesInUse, 'With the defaults filled in.') modes!: ModesInUse;
}
