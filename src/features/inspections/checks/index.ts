import type { InspectionType } from '../../../api/inspection-settings.js';
import type { Inspection } from '../inspection.js';
import { alarm } from './alarm.js';
import { backupcheck } from './backupcheck.js';
import { certificates } from './certificates.js';
import { consistency } from './consistency.js';
import { exposure } from './exposure.js';
import { failover } from './failover.js';
import { fragmentation } from './fragmentation.js';
import { healthy } from './healthy.js';
import { disk, network } from './latency.js';
import { leader } from './leader.js';
import { lineage } from './lineage.js';
import { move } from './move.js';
import { placement } from './placement.js';
import { request } from './request.js';
import { resources } from './resources.js';
import { size } from './size.js';
import { space } from './space.js';
import { spread } from './spread.js';
import { sync } from './sync.js';
import { version } from './version.js';
import { volumes } from './volumes.js';

export const INSPECTIONS: Record<InspectionType, Inspection> = {
  healthy,
  alarm,
  sync,
  backupcheck,
  lineage,
  request,
  consistency,
  space,
  fragmentation,
  disk,
  network,
  leader,
  certificates,
  version,
  size,
  placement,
  spread,
  resources,
  exposure,
  volumes,
  move,
  failover,
};
