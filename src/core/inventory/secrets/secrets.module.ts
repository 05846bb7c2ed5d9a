import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ObjectWriter } from '../object-writer.js';
import { SecretRecord } from './secret.entity.js';
import { SecretsController } from './secrets.controller.js';
import { SecretsService } from './secrets.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([SecretRecord])],
  controllers: [SecretsController],
  providers: [SecretsService, ObjectWriter],
  exports: [SecretsService],
})
export class SecretsModule {}
