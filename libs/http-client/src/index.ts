export { type ProxySettings, readProxySettings } from './proxies';
export { MAX_REDIRECTS, redirectOf, sendWithinServer } from './redirects';
export { type AddressRule, type HttpResponse, type RequestOptions, sendRequest } from './request';
export { certificateProblem, CONNECTION_CUT, RequestError, type RequestErrorKind } from './request-error';
