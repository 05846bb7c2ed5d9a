// What other features may use.
export { SetRecord } from './set.entity.js';
export { SetsModule } from './sets.module.js';
export { SetsService } from './sets.service.js';
