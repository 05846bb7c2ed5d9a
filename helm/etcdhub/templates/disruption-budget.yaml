{{- if and .Values.podDisruptionBudget.enabled (gt (int (include "etcdhub.replicas" .)) 1) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "etcdhub.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # While Postgres is down no replica is ready, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "etcdhub.hubSelector" . | nindent 6 }}
{{- end }}
