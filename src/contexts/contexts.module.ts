import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ContextConnections } from './context-connections.js';
import { ContextRecord } from './context.entity.js';
import { ContextsController } from './contexts.controller.js';
import { ContextsService } from './contexts.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([ContextRecord])],
  controllers: [ContextsController],
  providers: [ContextsService, ContextConnections],
  exports: [ContextsService, ContextConnections],
})
export class ContextsModule {}
