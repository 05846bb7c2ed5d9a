// What other features may use.
export { BackupRecord } from './backup.entity.js';
export { BackupsModule } from './backups.module.js';
export { BackupsService } from './backups.service.js';
export { ObjectStoreOpener } from './object-store-opener.js';
export { refusalOfVersion } from './restores/restore-plan.js';
export { RestoresModule } from './restores/restores.module.js';
export { RestoresService } from './restores/restores.service.js';
export { seedOf } from './restores/seeds.js';
export { checkRoomFor, sizedFor } from './restores/sizing.js';
export { nextDue } from './schedules/due-times.js';
export { ScheduleRecord } from './schedules/schedule.entity.js';
export { SchedulesModule } from './schedules/schedules.module.js';
export { SchedulesService } from './schedules/schedules.service.js';
export { storeLocationOf } from './upload-runner.js';
