import { Injectable } from '@nestjs/common';
import { Mutex } from '../../lib/mutex.js';

/** Keeps a cluster's passes and the steps of its operations apart. One hub owns a cluster, so memory will do. */
@Injectable()
export class ClusterMutex extends Mutex {}
