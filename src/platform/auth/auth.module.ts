import { Global, Module } from '@nestjs/common';
import { APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { AccessGuard } from './access.guard.js';
import { AuditRecord } from './audit.entity.js';
import { AuditInterceptor } from './audit.interceptor.js';
import { AuditStore } from './audit.store.js';
import { Authenticator } from './authenticator.js';
import { TokenRecord } from './token.entity.js';
import { TokenStore } from './token.store.js';
import { TokensService } from './tokens.service.js';

const SHARED = [AuditStore, Authenticator, TokensService];

@Global()
@Module({
  imports: [TypeOrmModule.forFeature([AuditRecord, TokenRecord])],
  providers: [
    ...SHARED,
    TokenStore,
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_INTERCEPTOR, useClass: AuditInterceptor },
  ],
  exports: SHARED,
})
export class AuthModule {}
