import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { ComponentsController } from './components.controller';

@Module({ imports: [EstateModule], controllers: [ComponentsController] })
export class ComponentsModule {}
