import { Injectable } from '@nestjs/common';

/** Keeps a cluster's passes and the steps of its operations apart. One hub owns a cluster, so memory will do. */
@Injectable()
export class ClusterMutex {
  private readonly lastInLine = new Map<string, Promise<unknown>>();

  isHeld(clusterUid: string): boolean {
    return this.lastInLine.has(clusterUid);
  }

  async hold<T>(clusterUid: string, work: () => Promise<T>): Promise<T> {
    const result = (this.lastInLine.get(clusterUid) ?? Promise.resolve()).then(work, work);
    this.lastInLine.set(clusterUid, result);
    try {
      return await result;
    } finally {
      if (this.lastInLine.get(clusterUid) === result) this.lastInLine.delete(clusterUid);
    }
  }
}
