import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { ExceptionRequests } from './exception-requests';

@Module({ imports: [EstateModule], providers: [ExceptionRequests], exports: [ExceptionRequests] })
export class RequestsModule {}
