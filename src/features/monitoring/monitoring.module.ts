import { Module } from '@nestjs/common';
import { FleetMetricsRenderer } from './metrics/fleet-metrics-renderer.js';
import { MemberRelay } from './metrics/member-relay.js';
import { MetricsController } from './metrics/metrics.controller.js';
import { Notifier } from './notifications/notifier.js';
import { OutboxStore } from './notifications/outbox.store.js';

@Module({ controllers: [MetricsController], providers: [FleetMetricsRenderer, MemberRelay, Notifier, OutboxStore] })
export class MonitoringModule {}
