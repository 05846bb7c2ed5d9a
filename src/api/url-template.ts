import { quote, shortName, suggest } from '../lib/words.js';
import type { Labels } from './metadata.js';
import { faultInObjectUrl } from './object-url.js';

/** What a template can say about a backup. */
export interface TemplateFields {
  namespace: string;
  name: string;
  uid: string;
  createdAt: Date;
  labels: Labels;
  annotations: Labels;
  clusterName: string;
}

interface Action {
  render(fields: TemplateFields): string;
  /** The rendered text differs between any two backups of one schedule. */
  varies?: boolean;
}

class TemplateError extends Error {}

/** The parts of Go's reference time, in the order of an ISO date. */
const LAYOUT_PARTS = ['2006', '01', '02', '15', '04', '05'];
const LAYOUT_PART = new RegExp(LAYOUT_PARTS.join('|'), 'g');

function formatTime(time: Date, layout: string): string {
  const values = time.toISOString().split(/\D/);
  return layout.replace(LAYOUT_PART, (part) => values[LAYOUT_PARTS.indexOf(part)] ?? '');
}

/** Such as `orders-20261225-100000`, in UTC. The base is cut to leave a DNS label. */
export function stampedName(base: string, time: Date): string {
  return `${shortName(base, 47)}-${formatTime(time, '20060102-150405')}`;
}

const FIELDS = new Map<string, Action>([
  ['.Namespace', { render: ({ namespace }) => namespace }],
  ['.Name', { render: ({ name }) => name, varies: true }],
  ['.UID', { render: ({ uid }) => uid, varies: true }],
  ['.ClusterName', { render: ({ clusterName }) => clusterName }],
  ['.CreationTimestamp', { render: ({ createdAt }) => formatTime(createdAt, '20060102T150405Z'), varies: true }],
  ['.CreationTimestamp.Unix', { render: ({ createdAt }) => String(Math.floor(+createdAt / 1000)), varies: true }],
]);

function formatAction(layout: string): Action {
  if (/\d|Jan|Mon|MST|PM|pm/.test(layout.replace(LAYOUT_PART, '')))
    throw new TemplateError(`A time's layout may use only ${LAYOUT_PARTS.join(', ')}.`);
  const used = new Set(layout.match(LAYOUT_PART));
  return { render: ({ createdAt }) => formatTime(createdAt, layout), varies: used.size === LAYOUT_PARTS.length };
}

function actionFor(text: string): Action {
  const layout = /^\.CreationTimestamp(?:\.UTC)?\.Format +"([^"]*)"$/.exec(text)?.[1];
  if (layout !== undefined) return formatAction(layout);
  const [, map, key = ''] = /^index +\.(Labels|Annotations) +"([^"]*)"$/.exec(text) ?? [];
  if (map) {
    const entriesOf = (fields: TemplateFields): Labels => (map === 'Labels' ? fields.labels : fields.annotations);
    return { render: (fields) => (Object.hasOwn(entriesOf(fields), key) ? (entriesOf(fields)[key] ?? '') : '') };
  }
  const action = FIELDS.get(text);
  if (!action) throw new TemplateError(`There is no field ${quote(text)}. ${suggest(text, [...FIELDS.keys()])}`);
  return action;
}

/** The part of Go's template language that names for objects need. */
function parseTemplate(template: string): Action[] {
  return template.split(/\{\{(.*?)\}\}/).map((text, index): Action => {
    if (index % 2 === 1) return actionFor(text.replace(/^- | -$/g, '').trim());
    if (/\{\{|\}\}/.test(text)) throw new TemplateError('Has a "{{" or "}}" without its partner.');
    return { render: () => text };
  });
}

export function renderTemplate(template: string, fields: TemplateFields): string {
  return parseTemplate(template)
    .map((action) => action.render(fields))
    .join('');
}

/** The URL of the folder that all of a schedule's backups are below. */
export function commonFolderOf(template: string, fields: TemplateFields): string {
  const start = renderTemplate(template.replace(/\{\{-?\s*\.(Name|UID|CreationTimestamp)\b.*/s, ''), fields);
  return start.slice(0, start.lastIndexOf('/') + 1);
}

export function variesPerBackup(template: string): boolean {
  return parseTemplate(template).some(({ varies }) => varies);
}

/** What is wrong with a template for any backup, or `undefined`. Each rendered URL must be checked again. */
export function faultInTemplate(template: string): string | undefined {
  const keys = [...template.matchAll(/"([^"]*)"/g)].map(([, key = '']) => key);
  const entries = Object.fromEntries(keys.map((key) => [key, 'any']));
  const names = { namespace: 'any', name: 'any', uid: 'any', clusterName: 'any' };
  const fields = { ...names, createdAt: new Date(), labels: entries, annotations: entries };
  try {
    return faultInObjectUrl(renderTemplate(template, fields));
  } catch (error) {
    if (error instanceof TemplateError) return error.message;
    throw error;
  }
}
