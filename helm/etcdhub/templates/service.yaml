apiVersion: v1
kind: Service
metadata:
  name: {{ include "etcdhub.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "etcdhub.hubSelector" . | nindent 4 }}
  ports:
    - name: api
      port: {{ int .Values.service.port }}
      targetPort: api
      appProtocol: {{ include "etcdhub.scheme" . }}
      {{- with .Values.service.nodePort }}
      nodePort: {{ int . }}
      {{- end }}
