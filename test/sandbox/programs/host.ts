import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The error's message is one line that says what to install. */
export class MissingProgramError extends Error {
  override name = 'MissingProgramError';
}

const REMEDIES = {
  'apt-get': 'run the sandbox on Debian or a system derived from it',
  'dpkg-deb': 'run the sandbox on Debian or a system derived from it',
  flock: 'install it with "apt-get install util-linux"',
  go: 'install Go 1.26 or newer, or use etcd 3.4',
  micromamba: 'install micromamba and put it on PATH',
  mount: 'install it with "apt-get install mount"',
  nsenter: 'install it with "apt-get install util-linux"',
  setpriv: 'install it with "apt-get install util-linux"',
  tar: 'install it with "apt-get install tar"',
  unshare: 'install it with "apt-get install util-linux"',
};

export type HostProgram = keyof typeof REMEDIES;

export function findProgram(name: HostProgram): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export function missingProgram(name: HostProgram): MissingProgramError {
  return new MissingProgramError(`The sandbox needs ${name}: ${REMEDIES[name]}.`);
}

export function requireProgram(name: HostProgram): string {
  const path = findProgram(name);
  if (!path) throw missingProgram(name);
  return path;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
