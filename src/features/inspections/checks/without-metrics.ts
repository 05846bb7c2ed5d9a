import type { InspectionResult } from '../inspection.js';
import type { MetricsWindow } from '../metrics-window.js';

export function withoutMetrics({ failures }: MetricsWindow): InspectionResult {
  const [cause] = failures.values();
  if (!cause) return { severity: 'unknown', message: 'No member answers.' };
  return {
    severity: 'unknown',
    message: `No member gives its metrics: ${cause}.`,
    remedy:
      'The hub reads /metrics on the client port, which --listen-client-http-urls closes. k3s and RKE2 set that flag. If it must stay, switch this inspection off.',
  };
}
