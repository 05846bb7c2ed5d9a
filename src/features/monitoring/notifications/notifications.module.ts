import { Module } from '@nestjs/common';
import { Notifier } from './notifier.js';
import { Outbox } from './outbox.js';

@Module({ providers: [Notifier, Outbox] })
export class NotificationsModule {}
