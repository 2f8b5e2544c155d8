export { type Page, pageOf, PageQuery, windowOf } from './paging';
export { CveParams, IdParams } from './params';
export { BandCounts, ScoreLayers } from './score.dto';
export { Describe } from './openapi';
export type { Problem } from './problem';
export { choice, cveId, flag, Input, type InputType, instant, integer, listOf, text } from './request-fields';
export { Field, NullableField } from './response-fields';
export { type RunningServer, startServer } from './server';
export { AcceptsUpload, type Upload, withUpload } from './upload';
