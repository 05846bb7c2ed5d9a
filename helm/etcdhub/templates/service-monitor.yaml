{{- define "etcdhub.scrape" -}}
port: api
scheme: {{ include "etcdhub.scheme" . }}
interval: {{ .Values.serviceMonitor.interval }}
# A busy hub with a large fleet can take longer than Prometheus' default of 10 s.
scrapeTimeout: {{ .Values.serviceMonitor.interval }}
# A series' namespace is its cluster's, not the hub's.
honorLabels: true
authorization:
  credentials: { name: {{ include "etcdhub.secretName" . | quote }}, key: metrics-token }
{{- if .Values.tls.secretName }}
tlsConfig:
  {{- with .Values.serviceMonitor.tlsConfig }}
  {{- toYaml . | nindent 2 }}
  {{- else }}
  serverName: {{ include "etcdhub.serviceHost" . }}
  ca:
    secret: { name: {{ quote .Values.tls.secretName }}, key: ca.crt }
  {{- end }}
{{- end }}
{{- end }}

{{- if .Values.serviceMonitor.enabled }}
{{- $fleetSeries := "etcdhub_(cluster|member|context|prefix)_.+|etcdhub_finding|kstone_.+" }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "etcdhub.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (include "etcdhub.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "etcdhub.hubSelector" . | nindent 6 }}
  # Neither job has "etcd" in its name: etcd's own alerts would take it for a cluster.
  endpoints:
    # Each replica, for the series of its own process.
    - {{ include "etcdhub.scrape" . | nindent 6 | trim }}
      relabelings:
        - { action: replace, targetLabel: job, replacement: hub }
      metricRelabelings:
        - { action: drop, sourceLabels: [__name__], regex: {{ quote $fleetSeries }} }
    # Every replica serves the whole fleet, so that is read once, through the Service. Targets with equal labels are one.
    - {{ include "etcdhub.scrape" . | nindent 6 | trim }}
      relabelings:
        - { action: replace, targetLabel: job, replacement: hub-fleet }
        - action: replace
          targetLabel: __address__
          replacement: {{ include "etcdhub.serviceHost" . }}:{{ int .Values.service.port }}
        - { action: labeldrop, regex: pod|container|node }
      metricRelabelings:
        - { action: keep, sourceLabels: [__name__], regex: {{ quote $fleetSeries }} }
{{- end }}
