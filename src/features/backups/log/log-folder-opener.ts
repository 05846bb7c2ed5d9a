import { Injectable } from '@nestjs/common';
import { ObjectStoreOpener } from '../object-store-opener.js';
import { LogFolder } from './log-folder.js';
import { logLocationOf, type LogPlace } from './window.entity.js';

@Injectable()
export class LogFolderOpener {
  constructor(private readonly stores: ObjectStoreOpener) {}

  use<T>(place: LogPlace, signal: AbortSignal, work: (folder: LogFolder) => Promise<T>): Promise<T> {
    return this.stores.use(logLocationOf(place), signal, (stored) => work(new LogFolder(stored)));
  }
}
