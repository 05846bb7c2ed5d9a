import type { Settings } from '../../../platform/config/settings.js';
import type { Alert, Notice } from './notice.js';

/** Alertmanager resolves an alert at its `endsAt`, so the hub keeps extending `endsAt` while the alert is open. */
const ALERT_LIFE_MS = 24 * 3_600_000;

function subjectOf({ namespace, cluster, context }: Alert): string {
  return cluster ? `${namespace}/${cluster}${context ? ` in ${context}` : ''}` : `Context ${context}`;
}

function forSlack(notice: Notice): object {
  const { event, severity, type, message, remedy } = notice;
  const heading = `${event === 'cleared' ? 'Cleared' : severity.toUpperCase()}: ${subjectOf(notice)} (${type})`;
  const plain = [heading, message, remedy].filter(Boolean).join('\n');
  // Slack reads &, < and > as markup, even without mrkdwn, and <!channel> would notify everyone.
  const text = plain.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { text, mrkdwn: false, unfurl_links: false };
}

export function asAlertmanagerAlert(alert: Alert, endsAt = new Date(Date.now() + ALERT_LIFE_MS).toISOString()): object {
  const { type, severity, namespace, cluster, context, message, remedy, since } = alert;
  const alertname = cluster ? 'EtcdhubFinding' : 'EtcdhubContextUnreachable';
  return {
    labels: { alertname, type, severity, namespace, cluster, context },
    annotations: { summary: `${subjectOf(alert)}: ${type}`, description: message, remedy: remedy || undefined },
    startsAt: since,
    endsAt,
  };
}

/** The severity is a label, so a change of severity ends one alert and begins another. */
function forAlertmanager(notice: Notice): object {
  const { event, previousSeverity, time } = notice;
  const ended = previousSeverity ? [asAlertmanagerAlert({ ...notice, severity: previousSeverity }, time)] : [];
  return [...ended, asAlertmanagerAlert(notice, event === 'cleared' ? time : undefined)];
}

export const FORMATS: Record<Settings['notifyFormat'], (notice: Notice) => object> = {
  generic: (notice) => notice,
  slack: forSlack,
  alertmanager: forAlertmanager,
};
