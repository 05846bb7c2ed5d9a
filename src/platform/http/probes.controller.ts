import { Controller, Get } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Public } from '../auth/access.guard.js';
import { Documented } from './api-docs.js';

@Public()
@Controller()
export class ProbesController {
  constructor(private readonly dataSource: DataSource) {}

  @Get('healthz')
  @Documented('Whether the process answers', {})
  alive(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Documented('Whether the hub can reach Postgres', {})
  async ready(): Promise<{ status: 'ok' }> {
    await this.dataSource.query('SELECT 1');
    return { status: 'ok' };
  }
}
