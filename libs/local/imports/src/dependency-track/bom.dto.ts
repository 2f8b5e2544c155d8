import { Field, Input, text } from '@trisage/server/http';

/** Dependency-Track's other fields, such as `autoCreate` and `projectTags`, are accepted and not used. */
export class BomFields {
  @Input(text(36), {
    description:
      'A `projectUuid` from an earlier answer, or the UUID that Dependency-Track gave the project.',
  })
  project?: string;
  @Input(text(300), { description: "The asset's name." }) projectName?: string;
  @Input(text(200), { description: 'Its version or branch.' }) projectVersion?: string;
}

export class BomAccepted {
  @Field('text', 'To poll with.') token!: string;
  @Field('text') projectUuid!: string;
  @Field('integer') importId!: number;
  @Field(['text']) warnings!: string[];
}

export class TokenParams {
  @Input(text(100), { required: true }) token!: string;
}

export class Processing {
  @Field('boolean', 'Always false, since an upload is answered only once it is stored and matched.')
  processing!: boolean;
}
