import { Injectable } from '@nestjs/common';

/** Keeps a cluster's passes and the steps of its operations apart. One hub owns a cluster, so memory will do. */
@Injectable()
export class ClusterMutex extends Mutex {}
