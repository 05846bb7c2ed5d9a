{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "etcdhub.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "etcdhub.hubSelector" . | nindent 6 }}
  {{- /* An allow-all for egress would undo the namespace's own policies. */}}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{ port: 8420, protocol: TCP }]
      {{- with .Values.networkPolicy.from }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
  {{- if .Values.networkPolicy.egress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- /* A policy sees the pod's port, and OpenShift's DNS pods listen on 5353. */}}
    - ports: [{ port: 5353, protocol: UDP }, { port: 5353, protocol: TCP }]
      to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: openshift-dns }
    {{- if .Values.trialPostgres.enabled }}
    - ports: [{ port: 5432, protocol: TCP }]
      to:
        - podSelector:
            matchLabels: {{- include "etcdhub.postgresSelector" . | nindent 14 }}
    {{- end }}
    {{- toYaml .Values.networkPolicy.egress | nindent 4 }}
  {{- end }}
{{- if .Values.trialPostgres.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "etcdhub.postgresName" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.postgresLabels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "etcdhub.postgresSelector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 5432, protocol: TCP }]
      from:
        - podSelector:
            matchLabels: {{- include "etcdhub.hubSelector" . | nindent 14 }}
{{- end }}
{{- end }}
