{{- if not .Values.existingSecret }}
{{- $name := include "etcdhub.secretName" . }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
  annotations: {{- include "etcdhub.keep" . | nindent 4 }}
type: Opaque
{{- /* Where lookup sees nothing, as under `helm template`, each rendering has new values. Applying them must fail:
the database cannot be read without its encryption key. */}}
immutable: true
data:
  {{- with lookup "v1" "Secret" .Release.Namespace $name }}
  {{- toYaml .data | nindent 2 }}
  {{- else }}
  {{- range list "admin-token" "encryption-key" "metrics-token" "postgres-password" }}
  {{ . }}: {{ randAlphaNum 48 | b64enc }}
  {{- end }}
  {{- end }}
{{- end }}
