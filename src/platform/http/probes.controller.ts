import { Controller, Get } from '@nestjs/common';
import { Public } from '../auth/access.guard.js';
import { DatabaseProbe } from '../database/database-probe.js';
import { Documented } from './api-docs.js';

@Public()
@Controller()
export class ProbesController {
  constructor(private readonly database: DatabaseProbe) {}

  @Get('healthz')
  @Documented('Whether the process answers', {})
  alive(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Documented('Whether the hub can write to Postgres', {})
  async ready(): Promise<{ status: 'ok' }> {
    await this.database.check();
    return { status: 'ok' };
  }
}
