import { SCHEDULE_LABEL } from '../../../api/backup-schedule.js';
import { commonFolderOf } from '../../../api/url-template.js';
import { privateFolderOf } from '../backup-path-guard.js';
import type { ScheduleRecord } from '../schedules/schedule.entity.js';
import type { LogPlace } from './window.entity.js';

export const LOG_FOLDER = 'etcdhub-log';

type Declared = Pick<ScheduleRecord, 'namespace' | 'name' | 'labels' | 'annotations' | 'spec'>;

/** In the backup folder a log goes where no other namespace can write, since it could not step aside as a backup does. */
export function logUrlOf({ namespace, name, labels, annotations, spec }: Declared): string {
  const { source, destination } = spec.backupTemplate;
  const fields = { namespace, name, uid: '', createdAt: new Date(), annotations, clusterName: source.cluster ?? '' };
  const common = commonFolderOf(destination.objectURLTemplate, {
    ...fields,
    labels: { ...labels, [SCHEDULE_LABEL]: name },
  });
  const folder = common.startsWith('file://') ? `file:///${privateFolderOf(namespace)}` : common;
  return `${folder}${LOG_FOLDER}/${namespace}/${source.cluster}/`;
}

export function logPlaceOf(schedule: ScheduleRecord): LogPlace {
  const { objectURLTemplate: _template, ...access } = schedule.spec.backupTemplate.destination;
  return { namespace: schedule.namespace, secretNamespace: schedule.secretNamespace, url: logUrlOf(schedule), access };
}

export function isSamePlace(a: LogPlace, b: LogPlace): boolean {
  return a.url === b.url && a.access.endpoint === b.access.endpoint;
}
