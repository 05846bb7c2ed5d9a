{{- if .Values.rbac.create }}
{{- $name := include "etcdhub.fullname" . }}
{{- $clusterWideName := printf "%s:%s" $name .Release.Namespace | quote }}
{{- $plurals := list "etcdclusters" "etcdclustersets" "etcdbackups" "etcdbackupschedules" "etcdbackuppolicies" "etcdrestores" "etcdusers" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterWideName }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
rules:
  # Patches set and remove the finalizer.
  - apiGroups: [etcdhub.dev]
    resources: {{ toJson $plurals }}
    verbs: [get, list, watch, patch]
  - apiGroups: [etcdhub.dev]
    resources:
      {{- range $plurals }}
      - {{ . }}/status
      {{- end }}
    verbs: [update]
  # The hub watches names only, and reads the Secrets that a resource names. RBAC cannot say so.
  - apiGroups: ['']
    resources: [secrets]
    verbs: [get, list, watch]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  # To tell a resource's deletion from the removal of its CRD.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      {{- range $plurals }}
      - {{ . }}.etcdhub.dev
      {{- end }}
      {{- if .Values.hub.followKstone }}
      - etcdclusters.kstone.tkestack.io
      {{- end }}
    verbs: [get]
  {{- if .Values.hub.followKstone }}
  - apiGroups: [kstone.tkestack.io]
    resources: [etcdclusters]
    verbs: [get, list, watch, patch]
  - apiGroups: [etcd.tkestack.io]
    resources: [etcdclusters]
    verbs: [get, patch]
  {{- end }}
---
# For the Secrets that declare contexts.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [secrets]
    verbs: [get, list, watch]
{{- range $kind, $role := dict "ClusterRole" $clusterWideName "Role" $name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $role }}
  {{- if eq $kind "Role" }}
  namespace: {{ quote $.Release.Namespace }}
  {{- end }}
  labels: {{- include "etcdhub.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $role }}
subjects:
  - kind: ServiceAccount
    name: {{ include "etcdhub.serviceAccountName" $ | quote }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
{{- end }}
