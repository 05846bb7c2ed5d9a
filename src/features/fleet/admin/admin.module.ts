import { Module } from '@nestjs/common';
import { AuditController } from './audit.controller.js';
import { ReplicasController } from './replicas.controller.js';
import { TokensController } from './tokens.controller.js';
import { UnconfirmedController } from './unconfirmed.controller.js';

@Module({ controllers: [TokensController, AuditController, ReplicasController, UnconfirmedController] })
export class AdminModule {}
