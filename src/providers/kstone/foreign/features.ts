import { z } from 'zod';
import { isObject, parseJson } from '../../../lib/json.js';
import { suggest } from '../../../lib/words.js';
import type { Translator } from '../../operator-kit/translator.js';

const GATES = 'metadata.annotations.featureGates';
const REQUEST = 'metadata.annotations.request';
const INSPECTIONS = ['monitor', 'healthy', 'consistency', 'request', 'alarm', 'backupcheck'];

/** The features that a `featureGates` annotation turns on, read as kstone reads it. */
export function enabledFeatures(featureGates = ''): string[] {
  const names = featureGates.split(',').flatMap((item) => /^(\w+)=(1|t|T|true|True|TRUE)$/.exec(item)?.[1] ?? []);
  return [...new Set(names)];
}

function translateRequest(translator: Translator): void {
  const json = translator.read(REQUEST, z.string());
  const settings = json && parseJson(json);
  if (json && !isObject(settings)) translator.warn(REQUEST, 'Is not a JSON object, so every key is counted.');
  if (!isObject(settings) || typeof settings.path !== 'string' || !settings.path) return;
  translator.set('spec.inspections.request.prefix', settings.path, REQUEST);
  // kstone groups by a key's first two segments, whatever the prefix.
  const depth = Math.max(1, 2 - settings.path.split('/').filter(Boolean).length);
  translator.set('spec.inspections.request.depth', depth, REQUEST);
}

/** A feature that the annotation leaves out keeps the hub's default. Returns whether backups are enabled. */
export function translateFeatures(translator: Translator): boolean {
  const gates = translator.read(GATES, z.string()) ?? '';
  const enabled = enabledFeatures(gates);
  const disabled = gates.split(',').flatMap((item) => /^(\w+)=(0|f|F|false|False|FALSE)$/.exec(item)?.[1] ?? []);
  for (const name of INSPECTIONS.filter((one) => enabled.includes(one) || disabled.includes(one)))
    translator.set(`spec.inspections.${name}.enabled`, enabled.includes(name), GATES);
  for (const name of enabled.filter((one) => one !== 'backup' && !INSPECTIONS.includes(one)))
    translator.warn(GATES, `kstone has no feature ${name.slice(0, 80)}. ${suggest(name, [...INSPECTIONS, 'backup'])}`);
  if (enabled.includes('request')) translateRequest(translator);
  return enabled.includes('backup');
}
