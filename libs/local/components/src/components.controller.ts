import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate } from '@trisage/local/estate';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { Describe } from '@trisage/server/http';
import { ComponentsPage, ComponentsQuery } from './component.dto';

@ApiTags('Components')
@Controller('api/components')
export class ComponentsController {
  constructor(private readonly estate: Estate) {}

  @Get()
  @Describe('Lists the packages and products that the assets run', ComponentsPage, {
    400: 'A filter is malformed.',
  })
  list(@CurrentCaller() caller: Caller, @Query() query: ComponentsQuery): Promise<ComponentsPage> {
    return this.estate.read(caller.scope).components.page(query);
  }
}
