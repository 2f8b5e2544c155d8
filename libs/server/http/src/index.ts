export { CveParams } from './cve-params';
export { ScoreLayers } from './layers.dto';
export { Describe } from './openapi';
export type { Problem } from './problem';
export { choice, flag, Input, type InputType, integer, text } from './request-fields';
export { Field, NullableField } from './response-fields';
export { type RunningServer, startServer } from './server';
export { AcceptsUpload, type Upload, withUpload } from './upload';
