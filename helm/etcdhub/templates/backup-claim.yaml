{{- if .Values.backupVolume.create }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "etcdhub.backupClaim" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
  annotations: {{- include "etcdhub.keep" . | nindent 4 }}
spec:
  accessModes: [{{ include "etcdhub.backupAccessMode" . }}]
  {{- with .Values.backupVolume.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ .Values.backupVolume.size }} }
{{- end }}
