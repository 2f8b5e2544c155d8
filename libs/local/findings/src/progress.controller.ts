import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate, type Progress } from '@trisage/local/estate';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { Describe, Field } from '@trisage/server/http';

class Task implements Progress {
  @Field('text', 'Such as "Importing weekly.nessus".') task!: string;
  @Field({ oneOf: ['assets', 'findings'] }) unit!: Progress['unit'];
  @Field('integer', 'How many of those it has worked through.') done!: number;
  @Field('integer') total!: number;
}

class TaskList {
  @Field([Task], 'Oldest first.') tasks!: Task[];
}

@ApiTags('Findings')
@Controller('api/progress')
export class ProgressController {
  constructor(private readonly estate: Estate) {}

  @Get()
  @Describe('Lists the imports and other long changes that are under way', TaskList)
  async list(@CurrentCaller() caller: Caller): Promise<TaskList> {
    return { tasks: await this.estate.progress(caller.scope) };
  }
}
