import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ContextConnectionPool } from '../../access/context-connection-pool.js';
import { ContextRecord } from './context.entity.js';
import { ContextsController } from './contexts.controller.js';
import { ContextsService } from './contexts.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([ContextRecord])],
  controllers: [ContextsController],
  providers: [ContextsService, ContextConnectionPool],
  exports: [ContextsService, ContextConnectionPool],
})
export class ContextsModule {}
