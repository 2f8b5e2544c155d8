export { REQUEST_STATES, type RequestedChange, type RequestState, type StoredRequest } from './entities';
export { ExceptionRequests, type RequestFilter, type RequestView, type Verdict } from './exception-requests';
export { RequestsModule } from './requests.module';
