import { randomBytes } from 'node:crypto';

/** The `application_name` of this process's connections, by which another hub can end them. */
export const SESSION_NAME = `etcdhub ${randomBytes(6).toString('hex')}`;
