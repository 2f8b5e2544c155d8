export { type Page, pageOf, PageQuery, rangeOf, windowOf } from './paging';
export { CVE_REFUSALS, CveParams, cveIdOf, IdParams } from './params';
export { BandCounts, ScoreLayers } from './score.dto';
export { Describe, Refusals } from './openapi';
export type { Problem } from './problem';
export {
  choice,
  cveId,
  flag,
  Input,
  type InputType,
  instant,
  integer,
  listOf,
  nameText,
  text,
} from './request-fields';
export { Field, NullableField } from './response-fields';
export { type RunningServer, startServer } from './server';
export { AcceptsUpload, type Upload, withUpload } from './upload';
export { Chain } from './chain.dto';
export { assetContext, CONTEXT_PROPERTIES, readContext } from './context-input';
export { Limiter } from './limiter';
export { bearerOf, hashPassword, isPassword, newToken } from './secrets';
export { type PlainRoute, Routes } from './routes';
export { validateFields } from './validation';
