import type { V1LabelSelector } from '@kubernetes/client-node';
import { hasLabels, labelKey, labelValue, type Labels } from './metadata.js';

export interface LabelRequirement {
  key: string;
  operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  values: string[];
}

const MAX_SELECTOR_LENGTH = 4096;
export const SELECTOR_RULE = 'Must be a label selector, such as "tier=gold,zone in (a,b),!legacy"';

function parseRequirement(text: string): LabelRequirement {
  const set = /^(\S+)\s+(in|notin)\s*\((.*)\)$/.exec(text);
  if (set) {
    const [, key = '', operator, values = ''] = set;
    return { key, operator: operator === 'in' ? 'In' : 'NotIn', values: values.split(',').map((one) => one.trim()) };
  }
  const equality = /^([^!=]+)(==|!=|=)(.*)$/.exec(text);
  if (equality) {
    const [, key = '', operator, value = ''] = equality;
    return { key: key.trim(), operator: operator === '!=' ? 'NotIn' : 'In', values: [value.trim()] };
  }
  return text.startsWith('!')
    ? { key: text.slice(1).trim(), operator: 'DoesNotExist', values: [] }
    : { key: text, operator: 'Exists', values: [] };
}

/** Reads Kubernetes' selector syntax. Returns `undefined` when the text is not a selector. */
export function parseLabelSelector(text: string): LabelRequirement[] | undefined {
  if (text.length > MAX_SELECTOR_LENGTH) return undefined;
  if (text.trim() === '') return [];
  const requirements = text.split(/,(?![^(]*\))/).map((part) => parseRequirement(part.trim()));
  const valid = requirements.every(
    ({ key, values }) => labelKey.safeParse(key).success && values.every((one) => labelValue.safeParse(one).success),
  );
  return valid ? requirements : undefined;
}

function isMet({ key, operator, values }: LabelRequirement, labels: Labels): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  const present =
    value !== undefined && (operator === 'Exists' || operator === 'DoesNotExist' || values.includes(value));
  return present === (operator === 'In' || operator === 'Exists');
}

export function matchesSelector(selector: string, labels: Labels): boolean {
  return parseLabelSelector(selector)?.every((requirement) => isMet(requirement, labels)) ?? false;
}

/** The same for a selector as Kubernetes' objects hold it. An empty one selects everything. */
export function matchesLabelSelector(
  { matchLabels = {}, matchExpressions = [] }: V1LabelSelector,
  labels: Labels,
): boolean {
  const requirements = matchExpressions.map(
    ({ key, operator, values = [] }) => ({ key, operator, values }) as LabelRequirement,
  );
  return hasLabels(labels, matchLabels) && requirements.every((requirement) => isMet(requirement, labels));
}
