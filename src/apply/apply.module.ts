import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { ApplyController } from './apply.controller.js';
import { ApplyService } from './apply.service.js';

@Module({ imports: [ClustersModule], controllers: [ApplyController], providers: [ApplyService] })
export class ApplyModule {}
