import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf } from '../../lib/errors.js';
import { decodeText } from '../../lib/text-decoding.js';
import { quote } from '../../lib/words.js';
import { refuseKubeconfig, type Kubeconfig } from './kubeconfig.js';

const FILE_FIELDS = [
  { section: 'cluster', field: 'certificate-authority', inline: 'certificate-authority-data' },
  { section: 'user', field: 'client-certificate', inline: 'client-certificate-data' },
  { section: 'user', field: 'client-key', inline: 'client-key-data' },
  { section: 'user', field: 'tokenFile', inline: 'token' },
] as const;

export type FileReference = (typeof FILE_FIELDS)[number] & { path: string };

export function fileReferences(kubeconfig: Kubeconfig): FileReference[] {
  return FILE_FIELDS.flatMap((reference) => {
    const path = kubeconfig[reference.section][reference.field];
    return typeof path === 'string' && path !== '' ? [{ ...reference, path }] : [];
  });
}

/** Makes paths absolute. As for kubectl, a relative one starts at the folder of the file that has it. */
export function anchorFiles(kubeconfig: Kubeconfig, folder: string, userFolder = folder): Kubeconfig {
  const anchored = structuredClone(kubeconfig);
  for (const { section, field, path } of fileReferences(kubeconfig))
    anchored[section][field] = resolve(section === 'user' ? userFolder : folder, path);
  const { exec } = anchored.user;
  if (exec?.command.includes('/')) exec.command = resolve(userFolder, exec.command);
  return anchored;
}

function tokenIn(content: Buffer, path: string): string {
  try {
    return decodeText(content).trim();
  } catch {
    throw refuseKubeconfig('user.tokenFile', `The file ${quote(path)} is not valid UTF-8 text. Save it as UTF-8.`);
  }
}

/** Replaces each file that the kubeconfig names with its content. */
export async function inlineFiles(kubeconfig: Kubeconfig): Promise<Kubeconfig> {
  const inlined = structuredClone(kubeconfig);
  for (const { section, field, inline, path } of fileReferences(kubeconfig)) {
    const content = await readFile(path).catch((error: unknown) => {
      throw refuseKubeconfig(`${section}.${field}`, `Cannot read ${quote(path)} (${codeOf(error)}).`);
    });
    inlined[section][inline] = inline === 'token' ? tokenIn(content, path) : content.toString('base64');
    delete inlined[section][field];
  }
  return inlined;
}
