import type { ScheduleManifest } from '../../../api/backup-schedule.js';
import { faultInObjectUrl, faultInPrefixUrl } from '../../../api/object-url.js';
import { renderTemplate, variesPerBackup } from '../../../api/url-template.js';
import { invalid, problemIf, type FieldProblem } from '../../../lib/errors.js';
import { LOG_FOLDER, logUrlOf } from '../log/log-place.js';
import { shortRetentionOf } from './schedule-wording.js';

const URL_TEMPLATE = 'spec.backupTemplate.destination.objectURLTemplate';
const MAX_AGE = 'spec.retention.maxAge';
/** The longest name below a log's folder. */
const LOG_NAME = 'x'.repeat(100);

/** The checks that need nothing but the manifest. Throws a refusal, or returns the warnings. */
export function checkScheduleAlone({ metadata, spec }: Pick<ScheduleManifest, 'metadata' | 'spec'>): FieldProblem[] {
  const { source, destination } = spec.backupTemplate;
  const fields = { ...metadata, uid: 'any', clusterName: 'any', createdAt: new Date() };
  const fault = variesPerBackup(destination.objectURLTemplate)
    ? faultInObjectUrl(renderTemplate(destination.objectURLTemplate, fields))
    : 'Could give two backups the same name, as even a time can without its seconds. Add {{ .CreationTimestamp }}, {{ .Name }} or {{ .UID }}.';
  if (fault) throw invalid(URL_TEMPLATE, fault);
  if (spec.continuous && !source.cluster)
    throw invalid('spec.continuous', 'Needs backupTemplate.source.cluster. Import the etcd, and name that cluster.');
  const logUrl = spec.continuous && logUrlOf({ ...metadata, spec });
  // The folder that all backups share ends at "://" if even their bucket varies.
  const hasNoBucket = logUrl?.includes(`://${LOG_FOLDER}/${metadata.namespace}/${source.cluster}/`);
  const logFault = hasNoBucket ? 'All backups must go to one bucket.' : logUrl && faultInPrefixUrl(logUrl + LOG_NAME);
  if (logFault) throw invalid(URL_TEMPLATE, `Leaves the log no folder beside the backups. ${logFault}`);
  const short = shortRetentionOf(spec, new Date());
  if (short?.isMistake) throw invalid(MAX_AGE, short.message);
  return problemIf(short, MAX_AGE, short?.message ?? '');
}
